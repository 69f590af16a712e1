# Complete a partly filled magic square. Zeros and dots are blanks.
param clues[n, n]
let total = n * (n^2 + 1) / 2

var square[n, n] in 1..n^2

given(square, clues)
"each number comes once": all_different(square)
for i in 1..n {
    "row {i} makes {total}": sum(square[i, ..]) = total
    "column {i} makes {total}": sum(square[.., i]) = total
}
"the falling diagonal makes {total}": sum(diagonal(square)) = total
"the rising diagonal makes {total}": sum(antidiagonal(square)) = total

# Row by row, smallest value first: the first solution is the first in dictionary order.
search square

draw text(square)
