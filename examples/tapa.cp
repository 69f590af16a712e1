# Tapa: shade cells to make one wall, which covers no 2×2 block. A clue gives the lengths of the runs of
# shaded cells in the ring around it, from the shortest up: 113 is 1, 1 and 3.
param clues[rows, cols] in {0..8, 11..15, 22..24, 33, 111..113, 122, 1111} blank -1
var shaded[rows, cols] in bool

let ring = [north, north + east, east, south + east, south, south + west, west, north + west]
def clue_of(on) = if all(on) then 8 else number(0, sorted([
    leading(flatten(on, on)[i..i + 7]) for i in 1..8 where on[i] and not on[(i + 6) mod 8 + 1]
]))
let rings = [flatten(clue_of(on), on) for k in 0..255, on in [[k div 2^i mod 2 = 1 for i in 0..7]]]

"the wall is in one piece": connected(shaded)
"no 2×2 block is all shaded": no_pools(shaded)
for p in clued(clues) {
    not shaded[p]
    "the runs around {p} are {clues[p]}": table(flatten(clues[p], [at(shaded, p + d, false) for d in ring]), rings)
}

draw shade(shaded), text(clues)
