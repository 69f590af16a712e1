# Magic squares, filled as a person might: the top row, then the left column, then the same on
# what remains. Each line is completed early, so a wrong start fails early.
param n = 4
param canonical = true
let total = n * (n^2 + 1) / 2

var square[n, n] in 1..n^2

all_different(square)
for i in 1..n { sum(square[i, ..]) = sum(square[.., i]) = total }
sum(diagonal(square)) = sum(antidiagonal(square)) = total

if canonical and n > 1 {
    square[1, 1] < square[n, n]
    square[1, 1] < square[1, n] < square[n, 1]
}

search [[square[k, k..n], square[k + 1..n, k]] for k in 1..n] by in_order, min

draw text(square)
