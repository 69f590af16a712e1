# Complete a partly filled magic square. Zeros and dots are blanks.
param clues[n, n]
let total = n * (n^2 + 1) / 2

var square[n, n] in 1..n^2

given(square, clues)
all_different(square)
for line in square { sum(line) = total }
for line in transpose(square) { sum(line) = total }
sum(diagonal(square)) = total
sum(antidiagonal(square)) = total

# Row by row, smallest value first: the first solution is the first in dictionary order.
search square
