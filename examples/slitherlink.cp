# Slitherlink: draw one loop along the grid lines, so that each number counts the sides of its cell
# that the loop uses. One loop is the border of one region of cells that has no holes.
param clues[rows, cols] blank -1

var inside[0..rows + 1, 0..cols + 1] in bool  # with a margin all round

not any(inside[0, ..], inside[rows + 1, ..], inside[.., 0], inside[.., cols + 1])
any(inside)
connected(inside)
connected([[not cell for cell in row] for row in inside])

for r in 1..rows, c in 1..cols where clues[r, c] != -1 {
    count(inside[r, c] xor other for other in neighbours(inside, r, c)) = clues[r, c]
}

show [[if inside[r, c] then "#" else "." for c in 1..cols] for r in 1..rows]
