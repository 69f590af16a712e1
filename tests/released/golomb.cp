# The shortest ruler on which all distances between marks differ.
param n = 8
var mark[n] in 0..n^2

mark[1] = 0
strictly_increasing(mark)
all_different(mark[j] - mark[i] for i in 1..n, j in i + 1..n)

minimize mark[n]
