#= A size, an index or a count is not cut to 32 bits, as a word is in WebAssembly.
#> => error 1 limit
var x[4294967298] in bool
#= a range of indices
#> => error 1 limit
var x[0..4294967297] in bool
#= sizes whose product is 2^32
#> => error 1 limit
var x[65536, 65536] in bool
#= a list
#> => error 1 limit
let a = [i for i in 1..4294967298]
#= a constant index
#> => error 2 4294967297
var x[2] in bool
x[4294967297]
#= a variable index
#> => count 1
var i in {1, 4294967297, 4294967298}
[5, 6][i] > 0
#= values that are 2^32 apart
#> => count 6
var x[3] in {0, 4294967296, 8589934592}
all_different(x)
#= the same in a table
#> => count 2
var x, y in {1, 4294967297}
table([x, y], [[1, 4294967297], [4294967297, 1], [2, 1]])
#= a power
#> => error 1 limit
let a = 2^4294967298
#= a count
#> => count 4294967297
var x in 0..4294967296
