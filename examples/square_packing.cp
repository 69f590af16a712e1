# Fit squares of every size from 1 to n into the smallest square that holds them all.
param n = 8
let size = [n + 1 - i for i in 1..n]

var side in n..sum(size)
var x[n], y[n] in 0..sum(size)

for i in 1..n { x[i] + size[i] <= side; y[i] + size[i] <= side }
no_overlap_2d(x, y, size, size)

minimize side
