# Slitherlink: draw one loop along the grid lines, so that each number counts the sides of its cell
# that the loop uses.
param clues[rows, cols] in 0..4 blank -1
var across[rows + 1, cols], down[rows, cols + 1] in bool
let line = [across, down]

"the line is one loop": loop(line)
for p in clued(clues) { "the line uses {clues[p]} of the sides of {p}": count(sides(line, p)) = clues[p] }

draw text(clues), fence(line)
