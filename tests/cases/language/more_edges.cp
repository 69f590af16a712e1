#= a fraction is undefined as an argument of any constraint
#> => count 2
var x in 1..4
any(all_different_except([x / 2, 7], 0), increasing(x / 2, 9), strictly_increasing(x / 2), all_equal(x / 2))

#= a slice that starts at a variable
#> => count 4
var a[3] in 1..2
var i in 1..3
sum(a[i..i + 1]) = 4

#= a search on a wide helper ends when the solutions do
#> => count 2
var x in 1..2
helper w in 0..10^12
search w

#= a def with a helper cannot be shown
#> => error 3 helper
def f(x) { helper h in 1..3; h = x }
var x in 1..3
show "{f(x)}"

#= no constraint mixes enums
#> -D which=1 => error 0 Colour Pet
#> -D which=2 => error 0 Colour number
#> -D which=3 => error 0 Colour Pet
#> -D which=4 => error 0 Colour Pet
#> -D which=5 => error 0 Colour number
#> -D which=6 => error 0 Colour number
#> -D which=7 => error 0 Colour Pet
#> -D which=8 => error 0 Colour number
#> -D which=0 => count 1
param which
enum Colour = red, green
enum Pet = cat, dog
var x[2] in Colour
table([x[1], 5, cat], [[red, 5, cat]])
regular(x, [[1, red, 1]], 1, [1])
which = 1 -> table(x, [[red, red], [red, dog]])
which = 2 -> table(x, [[1, 2]])
which = 3 -> regular(x, [[1, cat, 1]], 1, [1])
which = 4 -> lex_less(x, [red, dog])
which = 5 -> inverse(x, [1, 2])
which = 6 -> circuit(x)
which = 7 -> all_different(x, dog)
which = 8 -> all_different_except(x, 0)
