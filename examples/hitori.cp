# Hitori: shade cells so that no row or column repeats an unshaded number, no shaded cells share a side,
# and the rest hang together.
param board = []  # another name for the clues
param clues[rows, cols] = board
var shaded[rows, cols] in bool

for line in lines(clues), [number, alike] in grouped([[clues[p], p] for p in line]) where len(alike) > 1 {
    "at most one {number} of {alike} is unshaded": count(not shaded[alike]) <= 1
}
"no two shaded cells share a side": separated(shaded)
"the unshaded cells hang together": connected(not shaded)

draw shade(shaded), text(clues)

make clues[rows, cols] in 1..max(rows, cols) {
    for line in lines(shaded) { all_different(clues[p] for p in line where not shaded[p]) }
    for p in cells(shaded) where shaded[p] {
        clues[p] in [clues[q] for d in directions, q in ray(shaded, p, d) where not shaded[q]]
    }
}
