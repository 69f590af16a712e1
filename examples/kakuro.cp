# Kakuro: each run of white cells holds different digits, which add up to the clue before it.
param white[rows, cols]   # 1 for a cell to fill in
param across[rows, cols]  # the clues, and 0 where there is none
param down[rows, cols]

var digit[rows, cols] in 0..9

for r in 1..rows, c in 1..cols { digit[r, c] > 0 <-> white[r, c] = 1 }

def sums(cells, is_white, clues) {
    for start in 1..len(cells) where clues[start] > 0 {
        let run = [cells[k] for k in start + 1..len(cells) where min(is_white[start + 1..k]) = 1]
        all_different(run)
        sum(run) = clues[start]
    }
}

for r in 1..rows { sums(digit[r, ..], white[r, ..], across[r, ..]) }
for c in 1..cols { sums(digit[.., c], white[.., c], down[.., c]) }
