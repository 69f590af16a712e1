# n queens on an n×n board, with no two in one row, column or diagonal.
param n = 8
var queen[n] in 1..n  # the column of each row's queen

all_different(queen)
all_different(queen[r] + r for r in 1..n)
all_different(queen[r] - r for r in 1..n)

if n <= 30 { draw text([[queen[r] = c for c in 1..n] for r in 1..n], "♛") }
