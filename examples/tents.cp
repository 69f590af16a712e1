# Tents: tie one tent to each tree ("x"), in a cell beside it. Each tent has its own tree, and no two
# tents touch, even at a corner. The numbers count the tents in each row and column.
param clues[height, width] in {"x"}
param rows[height] in 0..width blank -1
param columns[width] in 0..height blank -1
var tent[height, width] in bool

helper across[height, width - 1], down[height - 1, width] in bool
let rope = [across, down]
let tree = mask(clues, "x")

for p in cells(clues) { degree(rope, p) = tree[p] + tent[p] }
for [p, q] in edges(rope) where tree[p] = tree[q] { not joins(rope, p, q) }
for p in clued(clues) { not tent[p] }
isolated(tent)
for r in 1..height where rows[r] != -1 { count(tent[r, ..]) = rows[r] }
for c in 1..width where columns[c] != -1 { count(tent[.., c]) = columns[c] }

show [[if tree[r, c] then "x" else if tent[r, c] then "^" else "." for c in 1..width] for r in 1..height]
