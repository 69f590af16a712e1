# Killer sudoku: a sudoku with no clues but cages, whose different digits add up to a total.
param n = 9
param cage[n, n] in 1..n^2 blank 0  # the number of each cell's cage, or a blank for none
param total[cages] in 1..n * (n + 1) / 2 blank 0

var grid[n, n] in 1..n

sudoku(grid)
for k in flatten(cage) { assert(k in 0..cages, "cage {k} has no total") }
for k in 1..cages { assert(k in flatten(cage), "no cell is in cage {k}; cages count from 1") }
for [k, cells] in grouped([[cage[p], p] for p in clued(cage)]) {
    if total[k] = 0 { cage(grid, cells) } else { cage(grid, cells, total[k]) }
}

draw text(grid)
make cage = random_regions(n, n, 2..5, max(7, n^2 div 3))
make total = [sum(grid[cells]) for cells in regions(cage)]
