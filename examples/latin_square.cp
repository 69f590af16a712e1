# Each of 1 to n once in every row and every column.
param n = 4
var square[n, n] in 1..n

for i in 1..n {
    "row {i} repeats no number": all_different(square[i, ..])
    "column {i} repeats no number": all_different(square[.., i])
}

draw text(square)
