# Castle Wall: draw one loop through the centres of empty cells. A white wall ("o") is inside it, a black
# one ("x") is outside, and a grey one ("g") may be either. A clue such as "2eo" is a white wall with 2
# steps of the loop to its east, along its row; "2e" is a grey one.
param clues[rows, cols] in {"o", "x", "g", ["{n}{way}{side}" for n in 0..60, way in "nesw", side in ["o", "x", ""]]}
var across[rows, cols - 1], down[rows - 1, cols] in bool
let line = [across, down]

"the line is one loop": loop(line)
for p in clued(clues) {
    let clue = clues[p]
    "the line misses the wall at {p}": not visits(line, p)
    let is_inside = count(goes(line, q, south) for q in ray(clues, p, west)) mod 2 = 1
    if "o" in clue { "the white wall at {p} is inside the loop": is_inside }
    if "x" in clue { "the black wall at {p} is outside the loop": not is_inside }
    draw shade(p, if "o" in clue then "white" else if "x" in clue then "black" else "grey")
    for at in indices(clue) where clue[at] in "nesw" {
        let [total, way] = [number(clue[1..at - 1]), direction(clue[at])]
        "the {total} at {p} counts the line's steps that way": count(goes(line, q, way) for q in ray(clues, p, way)) = total
        draw pointer(p, way, total)
    }
}

draw line(line), borders([[(clues[r, c] != "") * (r * cols + c) for c in 1..cols] for r in 1..rows])
