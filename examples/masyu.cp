# Masyu: draw one loop through the centres of cells, which visits every pearl. It runs straight through
# a white pearl, and turns just before or after. It turns on a black pearl, and runs straight through
# the cells on both sides.
param clues[rows, cols] in {"w", "b", 1, 2}  # some collections write 1 for white, and 2 for black
var across[rows, cols - 1], down[rows - 1, cols] in bool
let line = [across, down]

loop(line)
for p in clued(clues) where clues[p] in {"w", 1} {
    straight(line, p)
    any(goes(line, p, d) and turns(line, p + d) for d in directions)
}
for p in clued(clues) where clues[p] in {"b", 2} {
    turns(line, p)
    for d in directions { goes(line, p, d) -> goes(line, p + d, d) }
}

show drawing(line, clues)
