# Hitori: shade cells so that no line repeats a number, no shaded cells touch,
# and the rest hang together.
param board[n, n]
let hidden = min(board) - 1  # a number that is not on the board

var shaded[n, n] in bool

let seen = [[if shaded[r, c] then hidden else board[r, c] for c in 1..n] for r in 1..n]
for i in 1..n {
    all_different_except(seen[i, ..], hidden)
    all_different_except(seen[.., i], hidden)
}
for r in 1..n, c in 1..n { shaded[r, c] -> not any(neighbours(shaded, r, c)) }
connected([[not cell for cell in row] for row in shaded])

show [[if shaded[r, c] then "#" else "{board[r, c]}" for c in 1..n] for r in 1..n]
