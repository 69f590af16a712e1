# n queens on an n×n board, with no two in one row, column or diagonal.
param n = 8
var queen[n] in 1..n  # the column of each row's queen

all_different(queen)
all_different(queen[r] + r for r in 1..n)
all_different(queen[r] - r for r in 1..n)
