#= objectives in order of priority
#> => first {"a": 2, "b": 8, "c": 0}
var a, b, c in 0..9
a + b + c = 10; a >= 2 or b >= 10
minimize a
maximize b - c

#= wishes, of which the heaviest set is kept
#> => first {"x": 7}
var x in 0..9
"small": prefer x < 3
"odd": prefer x mod 2 = 1
"large": prefer x > 6 weight 2
"not nine": prefer x != 9

#= a model's own names still win
#> => count 1
var prefer, weight in 0..1
prefer = 1
weight = prefer

#= a range that ends at a variable
#> => first {"k": 4}
let xs = [3, 1, 4, 1, 5, 9]
var k in 1..6
sum(xs[1..k]) = 9

#= a where on variables
#> => count 2
var x[2] in 1..5
sum(v for v in x where v > 3) = 9

#= a let takes a list apart
#> => first {"x": 12}
let [height, width] = [3, 4]
var x in 0..99
x = height * width

#= the fewest steps, with no guess at their number
#> --least steps=0.. => first {"taken": 6}
param steps
var big[0..steps] in 0..5
var small[0..steps] in 0..3
var taken in 0..99
taken = steps
big[0] = 0; small[0] = 0; big[steps] = 4
for t in 1..steps {
    let poured = big[t] + small[t] = big[t - 1] + small[t - 1] and (big[t] in {0, 5} or small[t] in {0, 3})
    poured or (big[t] in {0, 5} and small[t] = small[t - 1]) or (small[t] in {0, 3} and big[t] = big[t - 1])
}

#= a loop of constraints that ends at a variable
#> => count 7
var n in 1..3
var x[3] in 0..1
for i in 1..n { x[i] = 1 }

#= a turn that can never be taken is not compiled
#> => count 37
var x[3] in 1..3
var k in 1..3
for i in 1..3 where i < k { x[i] < x[i + 1] }
