#= indices that start at 0 are not shifted
#> data/from_zero.dzn => error 1 from_zero.dzn
param after[n]
var x in 0..9
x = after[1]

#= index sets by name, where the model knows the sizes
#> data/named_sets.dzn => first {"total": 18}
param n
param length[n, n]
var total in 0..99
total = sum(length)

#= a first line that counts the rest is not an edge
#> data/counted_edges.txt => error 1 counted_edges.txt
param edges[m, 2]
var count in 0..99
count = m

#= a first line with the grid's size
#> data/sized_grid.txt => first {"area": 6}
param clues[h, w] in 0..4 blank -1
var area in 0..99
area = h * w

#= prices are exact
#> data/prices.csv => first {"cents": 2449}
param price[n]
var cents in 0..9999
cents = 100 * sum(price)

#= what the model does not ask for may be anything
#> data/unused_float.dzn => first {"total": 9}
#> data/unused_float.json => first {"total": 9}
param cost[n]
var total in 0..99
total = sum(cost)

#= an array as MiniZinc itself prints it
#> data/keyed.dzn => first {"lamp_cost": 5}
enum Item = lamp, rope
param cost[Item]
var lamp_cost in 0..99
lamp_cost = cost[lamp]
