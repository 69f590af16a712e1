#= a hash sign inside a field is part of it
#> data/shifts.csv => first {"teams": 2}
enum Person
enum Team
param team[Person] in Team
var teams in 0..9
teams = len(Team)

#= a hash sign in the last column
#> data/ticket_last.csv => first {"total": 12}
enum Job
param hours[Job]
var total in 0..999
total = sum(hours)

#= columns are not taken in order against their header
#> data/plural.csv => error 1 plural.csv
enum Field = weight, value
param item[n, Field]
var take[n] in bool
sum(item[i, weight] * take[i] for i in 1..n) <= 13
maximize sum(item[i, value] * take[i] for i in 1..n)

#= a file's values are not mixed with the model's sample ones
#> data/null_capacity.json => error 1 capacity
#> data/max_capacity.csv => error 1 Capacity
#> data/capacity_each_row.csv => optimum 70
#> data/only_weights.csv => error 0 worth
#> data/capital.dzn => optimum 70
param weight[n] = [1, 2, 3]
param worth[n] = [3, 2, 1]
param capacity = 150
var take[n] in bool
sum(weight[i] * take[i] for i in 1..n) <= capacity
maximize sum(worth[i] * take[i] for i in 1..n)
