# Killer sudoku: a sudoku with no clues but cages, whose different digits add up to a total.
param cage[9, 9]  # the number of each cell's cage, or a blank for none
param total[cages]

var grid[9, 9] in 1..9

sudoku(grid)
for k in flatten(cage) { assert(k in 0..cages, "cage {k} has no total") }
for k in 1..cages { assert(k in flatten(cage), "no cell is in cage {k}; cages count from 1") }
for [k, cells] in grouped([[cage[p], p] for p in clued(cage)]) { cage(grid, cells, total[k]) }

draw text(grid)
