# Gokigen: draw one diagonal in every cell, so that they close no loop. A number counts the diagonals
# that meet at its corner.
param clues[height, width] in 0..4 blank -1  # one for each corner
var rising[height - 1, width - 1] in bool    # true for /, and false for \

let ends = concat([[[p + south, p + east], [p, p + south + east]] for p in cells(rising)])
let drawn = concat([[rising[p], not rising[p]] for p in cells(rising)])
for [corner, meeting] in degrees(cells(clues), ends, drawn) where clues[corner] != -1 {
    "{clues[corner]} diagonals meet at the top left of {corner}": meeting = clues[corner]
}
"the diagonals close no loop": forest(ends, drawn)

draw slant(rising, north + east), slant(not rising, south + east), corners(clues)
