# Kakuro: each run of white cells holds different digits, which add up to the clue before it.
param white[rows, cols]   # 1 for a cell to fill in
param across[rows, cols]  # the clues, and 0 where there is none
param down[rows, cols]

var digit[rows, cols] in 0..9

for r in 1..rows, c in 1..cols {
    assert(white[r, c] in 0..1, "`white` holds only 0 and 1")
    digit[r, c] > 0 <-> white[r, c] = 1
}

let is_white = mask(white, 1)
def run(p, d) = sight(is_white, p, d)  # the white cells after `p`

for [d, sums] in [[east, across], [south, down]], p in cells(white) {
    if sums[p] != 0 {
        assert(white[p] = 0 and len(run(p, d)) > 0, "the clue {sums[p]} is not before a run")
        "{run(p, d)} make {sums[p]} with no repeat":
            all_different(digit[run(p, d)]) and sum(digit[run(p, d)]) = sums[p]
    }
    if white[p] = 1 and at(white, p - d, 0) = 0 and at(sums, p - d, 0) = 0 {
        "{run(p - d, d)} repeat no digit": all_different(digit[run(p - d, d)])
    }
}

for p in cells(white) {
    if white[p] = 1 { draw text(p, digit[p]) }
    else if across[p] + down[p] = 0 { draw shade(p) }
    else { draw split(p, down[p], across[p]) }
}
