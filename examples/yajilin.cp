# Yajilin: shade some cells, no two of which share a side, and draw one loop through all the other empty
# ones. A clue such as "2e" counts the shaded cells to its east; "x" is a clue that says nothing.
param clues[rows, cols] in {"x", ["{n}{way}" for n in 0..40, way in "nesw"]}
var across[rows, cols - 1], down[rows - 1, cols], shaded[rows, cols] in bool
let line = [across, down]

"the line is one loop": loop(line)
"no two shaded cells share a side": separated(shaded)
for p in cells(clues) {
    "{p} is just one of: a clue, shaded, on the line": shaded[p] + visits(line, p) = is_blank(clues, p)
}
for p in clued(clues) where clues[p] != "x" {
    let clue = clues[p]
    let total = number(clue[1..len(clue) - 1])
    let way = direction(clue[len(clue)])
    "the {total} at {p} counts the shaded cells that way": count(shaded[ray(clues, p, way)]) = total
    draw pointer(p, way, total)
}

draw line(line), shade(shaded), shade(clued(clues), "grey")
