# Numberlink: join each pair of equal numbers by a line through the centres of cells. Lines do not
# cross, branch, or pass through a number.
#
# Most setters also see to it that the lines fill the grid and never run beside themselves. The rules do
# not say so, but from about 10×10 the search needs it: pass `-D tight=true`.
param clues[rows, cols] in 1..rows * cols
param tight in bool = false
var across[rows, cols - 1], down[rows - 1, cols] in bool
let line = [across, down]

for [k, ends] in grouped([[clues[p], p] for p in clued(clues)]) { assert(len(ends) = 2, "{k} comes {len(ends)} times") }

helper label[rows, cols] in {clues, 0}  # the number whose line passes here, if any
given(label, clues)
if tight { "the lines fill the grid": min(label) > 0 }
for p in cells(clues) {
    "a line ends at a number, and elsewhere passes through or by":
        degree(line, p) = if clues[p] > 0 then 1 else 2 * (label[p] > 0)
}
for [p, q] in edges(line) {
    "a line keeps its number": joins(line, p, q) -> label[p] = label[q]
    if tight { "no line runs beside itself": label[p] = label[q] -> joins(line, p, q) }
}
"no line closes a loop": forest(line)

draw line(line), circle(clued(clues)), text(clues)
