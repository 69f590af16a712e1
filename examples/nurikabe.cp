# Nurikabe: shade cells to make one sea, which covers no 2×2 block. Each island that is left holds one
# number, and has that many cells.
param clues[rows, cols] in 1..rows * cols
param unknown in text = []  # cells such as "r2c3" with a question mark: any size will do
var sea[rows, cols] in bool

let land = not sea
"the sea is in one piece": connected(sea)
"no 2×2 block is all sea": no_pools(sea)
let size = group_size(land)
let numbers = group_sum(land, [[clues[r, c] != 0 or "{cell(r, c)}" in unknown for c in 1..cols] for r in 1..rows])
for p in clued(clues) {
    land[p]
    "the island at {p} has size {clues[p]}": size[p] = clues[p]
}
for p in unknown { land[cell(p)] }
for p in cells(clues) { "any island at {p} holds just one number": numbers[p] = land[p] }

draw shade(sea), text(clues), text(unknown, "?")
