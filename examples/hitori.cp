# Hitori: shade cells so that no row or column repeats an unshaded number, no shaded cells share a side,
# and the rest hang together.
param board = []  # another name for the clues
param clues[rows, cols] = board
var shaded[rows, cols] in bool

for line in lines(clues), [_, alike] in grouped([[clues[p], p] for p in line]) where len(alike) > 1 {
    count(not shaded[alike]) <= 1
}
separated(shaded)
connected(not shaded)

show [[if shaded[r, c] then "#" else "{clues[r, c]}" for c in 1..cols] for r in 1..rows]
