# Yajilin: shade some cells, no two of which share a side, and draw one loop through all the other empty
# ones. A clue such as "2e" counts the shaded cells to its east; "x" is a clue that says nothing.
param clues[rows, cols] in {"x", ["{n}{way}" for n in 0..40, way in "nesw"]}
var across[rows, cols - 1], down[rows - 1, cols], shaded[rows, cols] in bool
let line = [across, down]

loop(line)
separated(shaded)
for p in cells(clues) { shaded[p] + visits(line, p) = is_blank(clues, p) }
for p in clued(clues) where clues[p] != "x" {
    let clue = clues[p]
    count(shaded[ray(clues, p, direction(clue[len(clue)]))]) = number(clue[1..len(clue) - 1])
}

show drawing(line, clues, shaded)
