# Kakuro: each run of white cells holds different digits, which add up to the clue before it.
param white[rows, cols]   # 1 for a cell to fill in
param across[rows, cols]  # the clues, and 0 where there is none
param down[rows, cols]

var digit[rows, cols] in 0..9

for r in 1..rows, c in 1..cols {
    assert(white[r, c] in 0..1, "`white` holds only 0 and 1")
    digit[r, c] > 0 <-> white[r, c] = 1
}

def sums(cells, is_white, clues) {
    def run(start) = [cells[k] for k in start + 1..len(cells) where min(is_white[start + 1..k]) = 1]
    all_different(run(0))
    for at in 1..len(cells) {
        if is_white[at] = 0 { all_different(run(at)) }
        if clues[at] != 0 {
            assert(is_white[at] = 0 and len(run(at)) > 0, "the clue {clues[at]} is not before a run")
            sum(run(at)) = clues[at]
        }
    }
}

for r in 1..rows { sums(digit[r, ..], white[r, ..], across[r, ..]) }
for c in 1..cols { sums(digit[.., c], white[.., c], down[.., c]) }
