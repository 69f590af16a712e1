# Akari (Light Up): place lights in the empty cells so that every one is lit. A light shines along its
# row and column as far as a wall, and no two lights shine on each other. A number on a wall counts the
# lights beside it; "x" is a wall with no number.
param clues[rows, cols] in {0..4, "x"}
var light[rows, cols] in bool

let open = mask(clues, "")
for p in clued(clues) { not light[p] }
for p in numbered(clues) {
    "the {clues[p]} at {p} counts the lights beside it": count(neighbours(light, p)) = clues[p]
}
for stretch in stretches(open) { "no two lights shine on each other": count(light[stretch]) <= 1 }
for p in cells(clues) where open[p] {
    "{p} must be lit": any(light[p], [light[sight(open, p, d)] for d in directions])
}

draw shade(not open), circle(light, "yellow")
for p in numbered(clues) { draw text(p, clues[p]) }
