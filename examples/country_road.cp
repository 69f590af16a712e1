# Country Road: draw one loop through the centres of cells, which passes once through each region. A number
# counts the cells of its region that the loop visits. Of two cells across a border, it visits at least one.
param clues[rows, cols] in 1..rows * cols
param regions[rows, cols] in text
var across[rows, cols - 1], down[rows - 1, cols] in bool
let line = [across, down]

let crossings = [[p, q] for [p, q] in edges(line) where regions[p] != regions[q]]
"the line is one loop": loop(line)
for [_, gates] in grouped([[regions[end], [p, q]] for [p, q] in crossings, end in [p, q]]) {
    "the line enters and leaves each region once": count(joins(line, p, q) for [p, q] in gates) = 2
}
for region in regions(regions), p in region where not is_blank(clues, p) {
    "the line visits {clues[p]} cells of the region at {p}": count(visits(line, q) for q in region) = clues[p]
}
for [p, q] in crossings { "the line visits {p} or {q}, which have a border between them": visits(line, p) or visits(line, q) }

draw line(line), borders(regions), text(clues)
make regions = random_regions(rows, cols, 2..8)
