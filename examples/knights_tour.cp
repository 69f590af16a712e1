# A knight visits every square once and comes home. Each direction of travel is a tour of its own.
param rows = 6
param cols = 6
def cell(r, c) = (r - 1) * cols + c

var next[rows * cols] in 1..rows * cols  # where the knight goes from each square

for r in 1..rows, c in 1..cols {
    next[cell(r, c)] in [cell(a, b) for a in 1..rows, b in 1..cols where abs((a - r) * (b - c)) = 2]
}
circuit(next)

draw text([[next[cell(r, c)] for c in 1..cols] for r in 1..rows])
