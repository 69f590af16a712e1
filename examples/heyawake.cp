# Heyawake: shade cells so that none share a side, and the rest hang together. A number counts the
# shaded cells of its room. No straight run of unshaded cells crosses two borders of rooms.
param clues[rows, cols] in 0..rows * cols blank -1
param regions[rows, cols] in text
var shaded[rows, cols] in bool

"no two shaded cells share a side": separated(shaded)
"the unshaded cells hang together": connected(not shaded)
for room in regions(regions), p in room where clues[p] != -1 {
    "the room at {p} has {clues[p]} shaded": count(shaded[room]) = clues[p]
}
for line in lines(regions) {
    let borders = [i for i in 2..len(line) where regions[line[i - 1]] != regions[line[i]]]
    for [first, second] in windows(borders, 2) {
        "from {line[first - 1]} to {line[second]} is three rooms, so not all unshaded":
            any(shaded[line[first - 1..second]])
    }
}

draw shade(shaded), borders(regions), text(clues)
make regions = random_rectangles(rows, cols, 2..9)
