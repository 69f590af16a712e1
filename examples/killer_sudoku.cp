# Killer sudoku: a sudoku with no clues but cages, whose different digits add up to a total.
param cage[9, 9]  # the number of each cell's cage, or a blank for none
param total[cages]

var grid[9, 9] in 1..9

for i in 1..9 {
    all_different(grid[i, ..])
    all_different(grid[.., i])
}
for r in [1, 4, 7], c in [1, 4, 7] { all_different(grid[r..r + 2, c..c + 2]) }

for k in flatten(cage) { assert(k in 0..cages, "cage {k} has no total") }
for k in 1..cages {
    let cells = [grid[r, c] for r in 1..9, c in 1..9 where cage[r, c] = k]
    assert(len(cells) > 0, "no cell is in cage {k}; cages count from 1")
    all_different(cells)
    sum(cells) = total[k]
}
