#= a missing distance is not a distance of 0
#> data/triangle.csv => error 2 triangle.csv
#> data/no_road.csv => error 2 no_road.csv
#> data/diagonal.csv => optimum 74
enum City
param distance[City, City]
var next[City] in City
circuit(next)
minimize sum(distance[c, next[c]] for c in City)

#= a missing cost is not a cost of 0
#> data/unknown_cost.csv => error 3 unknown_cost.csv
#> data/dash_cost.csv => error 3 dash_cost.csv
#> data/empty_cost.csv => error 3 empty_cost.csv
#> data/null_cost.json => error 1 null_cost.json
#> data/zero_is_a_number.csv => first {"total": 11}
param cost[n]
var total in 0..999
total = sum(cost)

#= a model may say what a blank is
#> data/dash_cost.csv => first {"total": 11}
#> data/empty_cost.csv => first {"total": 11}
param cost[n] blank 0
var total in 0..999
total = sum(cost)

#= a missing weight
#> data/empty_field.csv => error 3 empty_field.csv
enum Field = weight, value
param item[n, Field]
var take[n] in bool
sum(item[i, weight] * take[i] for i in 1..n) <= 13
maximize sum(item[i, value] * take[i] for i in 1..n)

#= a puzzle's blanks stay as they are
#> data/puzzle.txt => count 81
param clues[h, w]
var grid[h, w] in 1..3
given(grid, clues)

#= and may still be compared with 0
#> data/puzzle.txt => count 81
param clues[h, w]
var grid[h, w] in 1..3
for r in 1..h, c in 1..w where clues[r, c] != 0 { grid[r, c] = clues[r, c] }

#= false is a clue
#> => count 1
var grid[2, 2] in bool
given(grid, [[false, true], [true, false]])

#= a 0 that the grid may hold is not dropped
#> data/binary.txt => count 2
param clues[h, w]
var grid[h, w] in 0..1
given(grid, clues)
