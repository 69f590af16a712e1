# Creek: shade cells so that the rest hang together. A number counts the shaded cells at its corner.
param clues[height, width] in 0..4 blank -1  # one for each corner
var shaded[height - 1, width - 1] in bool

for p in clued(clues) {
    "{clues[p]} shaded cells meet at the top left of {p}":
        count(at(shaded, q, false) for q in rectangle(p + north + west, 2, 2)) = clues[p]
}
"the unshaded cells hang together": connected(not shaded)

draw shade(shaded), corners(clues)
