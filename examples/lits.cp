# LITS: shade one tetromino in each region. The shaded cells hang together, and cover no 2×2 block.
# Tetrominoes of the same shape, turned or flipped or not, do not share a side.
param regions[rows, cols] in text
var shaded[rows, cols] in bool

let shapes = [orientations(shape(picture)) for picture in ["### #..", "####", "### .#.", "##. .##"]]
helper letter[rows, cols] in 0..4  # 1 to 4 for L, I, T and S

for region in regions(regions) {
    letter[region] in [[k * (p in piece) for p in region] for k in 1..4, piece in placements(shapes[k], region)]
}
shaded = not mask(letter, 0)
for [p, q] in dominoes(regions) where regions[p] != regions[q] { all_different_except(letter[[p, q]], 0) }
connected(shaded)
no_pools(shaded)

show [[".LITS"[letter[r, c] + 1] for c in 1..cols] for r in 1..rows]
