# Minesweeper: each number counts the mines around it.
param clues[rows, cols] in 0..8 blank -1  # a 0 is a clue, so blanks are read as -1
var mine[rows, cols] in bool

for p in clued(clues) {
    not mine[p]
    "the {clues[p]} at {p} counts the mines around it": count(around(mine, p)) = clues[p]
}

draw text(clues), circle(mine, "black")
