# The numbers 1 to n², with the same sum in every row, column and main diagonal.
param n = 3
param canonical = false  # keep one of each square's eight rotations and reflections
let total = n * (n^2 + 1) / 2

var square[n, n] in 1..n^2

all_different(square)
for i in 1..n {
    sum(square[i, ..]) = total
    sum(square[.., i]) = total
}
sum(square[i, i] for i in 1..n) = total
sum(square[i, n + 1 - i] for i in 1..n) = total

if canonical and n > 1 {
    square[1, 1] < square[n, n]
    square[1, 1] < square[1, n] < square[n, 1]
}

draw text(square)
