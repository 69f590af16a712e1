# Masyu: draw one loop through the centres of cells, which visits every pearl. It runs straight through
# a white pearl, and turns just before or after. It turns on a black pearl, and runs straight through
# the cells on both sides.
param clues[rows, cols] in {"w", "b", 1, 2}  # some collections write 1 for white, and 2 for black
var across[rows, cols - 1], down[rows - 1, cols] in bool
let line = [across, down]

"the line is one loop": loop(line)
for p in clued(clues) where clues[p] in {"w", 1} {
    "the line runs straight through the white pearl at {p}, and turns beside it":
        straight(line, p) and any(goes(line, p, d) and turns(line, p + d) for d in directions)
    draw circle(p)
}
for p in clued(clues) where clues[p] in {"b", 2} {
    "the line turns on the black pearl at {p}, and runs straight on both sides":
        turns(line, p) and all(goes(line, p, d) -> goes(line, p + d, d) for d in directions)
    draw circle(p, "black")
}

draw line(line)
