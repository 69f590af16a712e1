# Numberlink: join each pair of equal numbers by a line through the centres of cells. Lines do not
# cross, branch, or pass through a number. They need not fill the grid.
param clues[rows, cols] in 1..rows * cols
var across[rows, cols - 1], down[rows - 1, cols] in bool
let line = [across, down]

for [k, ends] in grouped([[clues[p], p] for p in clued(clues)]) { assert(len(ends) = 2, "{k} comes {len(ends)} times") }

helper label[rows, cols] in {0, clues}  # the number whose line passes here, if any
given(label, clues)
for p in cells(clues) { degree(line, p) = if clues[p] > 0 then 1 else 2 * (label[p] > 0) }
for [p, q] in edges(line) { joins(line, p, q) -> label[p] = label[q] }
forest(line)

show drawing(line, clues)
