# Minesweeper: each number counts the mines around it.
param clues[rows, cols] in 0..8 blank -1  # a 0 is a clue, so blanks are read as -1
param unknown in text = []  # cells such as "r2c3" with a question mark: they have no mine
param total = -1  # how many mines there are, if that is given
var mine[rows, cols] in bool

for p in clued(clues) {
    not mine[p]
    "the {clues[p]} at {p} counts the mines around it": count(around(mine, p)) = clues[p]
}
for p in unknown { not mine[cell(p)] }
if total != -1 { "there are {total} mines in all": count(mine) = total }

draw text(clues), text(unknown, "?"), circle(mine, "black")
