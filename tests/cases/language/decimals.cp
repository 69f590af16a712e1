#= decimals are exact
#> => count 2
let price = [2.15, 2.75, 3.35, 3.55, 4.20, 5.80]
var order[6] in 0..7
sum(price[i] * order[i] for i in 1..6) = 15.05

#= a tenth and two tenths
#> => count 1
var x in 0..9
x * 0.1 = 0.1 + 0.2

#= an objective in decimals
#> => optimum 6.3
var a, b in 0..9
a + b >= 3 and a <= 2
minimize 1.75 * a + 2.8 * b

#= rounding
#> => first {"down": -4, "up": -3, "near": 3}
var down, up, near in -9..9
down = floor(-7 / 2); up = ceil(-7 / 2); near = round(2.6)
