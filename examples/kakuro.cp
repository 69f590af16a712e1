# Kakuro: each run of white cells holds different digits, which add up to the clue before it.
param white[rows, cols] in 0..1 blank 0  # 1 for a cell to fill in
param across[rows, cols] blank 0         # the clues
param down[rows, cols] blank 0

var digit[rows, cols] in 0..9

for p in cells(white) { digit[p] > 0 <-> white[p] = 1 }

let is_white = mask(white, 1)
def run(p, d) = sight(is_white, p, d)  # the white cells after `p`

for cells in stretches(is_white) { "{cells} repeat no digit": all_different(digit[cells]) }
for [d, sums] in [[east, across], [south, down]], p in cells(white) where sums[p] != 0 {
    assert(white[p] = 0 and len(run(p, d)) > 0, "the clue {sums[p]} is not before a run")
    "{run(p, d)} make {sums[p]}": sum(digit[run(p, d)]) = sums[p]
}

for p in cells(white) {
    if white[p] = 1 { draw text(p, digit[p]) }
    else if across[p] + down[p] = 0 { draw shade(p) }
    else { draw split(p, down[p], across[p]) }
}

make white[rows, cols] in 0..1 {
    let on = mask(white, 1)
    not any(on[1, ..], on[.., 1]) and connected(on) and count(on) >= 0.6 * (rows - 1) * (cols - 1)
    for p in cells(on), d in [east, south] {
        on[p] -> at(on, p + d, false) or at(on, p - d, false)
        not all(at(on, p + k * d, false) for k in 0..5)
    }
}
def sums_to(white, d) = [[(1 - white[r, c]) * sum(digit[sight(mask(white, 1), cell(r, c), d)]) for c in 1..cols] for r in 1..rows]
make across = sums_to(white, east)
make down = sums_to(white, south)
