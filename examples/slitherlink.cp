# Slitherlink: draw one loop along the grid lines, so that each number counts the sides of its cell
# that the loop uses.
param clues[rows, cols] in 0..4 blank -1
var across[rows + 1, cols], down[rows, cols + 1] in bool
let line = [across, down]

loop(line)
for p in clued(clues) { count(sides(line, p)) = clues[p] }

show drawing(line)
