# Minesweeper: each number counts the mines around it. A 0 is a clue, so blanks are read as -1.
param clues[rows, cols] blank -1
var mine[rows, cols] in bool

for r in 1..rows, c in 1..cols where clues[r, c] >= 0 {
    not mine[r, c]
    count(around(mine, r, c)) = clues[r, c]
}

show [[if mine[r, c] then "*" else "." for c in 1..cols] for r in 1..rows]
