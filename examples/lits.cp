# LITS: shade one tetromino in each region. The shaded cells hang together, and cover no 2×2 block.
# Tetrominoes of the same shape, turned or flipped or not, do not share a side.
param regions[rows, cols] in text
var shaded[rows, cols] in bool

let shapes = [orientations(shape(picture)) for picture in ["### #..", "####", "### .#.", "##. .##"]]
helper letter[rows, cols] in 0..4  # 1 to 4 for L, I, T and S

for region in regions(regions) {
    "the region at {region[1]} holds one tetromino":
        letter[region] in [[k * (p in piece) for p in region] for k in 1..4, piece in placements(shapes[k], region)]
}
"the tetrominoes are the shaded cells": shaded = not mask(letter, 0)
for [p, q] in dominoes(regions) where regions[p] != regions[q] {
    "like shapes do not meet at {p} and {q}": all_different_except(letter[[p, q]], 0)
}
"the shaded cells hang together": connected(shaded)
"no 2×2 block is all shaded": no_pools(shaded)

draw shade(shaded, "grey"), borders(regions)
make regions = random_regions(rows, cols, 4..12, rows * cols div 7)
