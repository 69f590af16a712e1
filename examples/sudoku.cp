# Sudoku: each digit once in every row, column and box.
param box = 3  # `-D box=4` makes it 16×16
let n = box^2
param clues[n, n]

var grid[n, n] in 1..n

given(grid, clues)
for row in 1..n { "row {row} has each digit once": all_different(grid[row, ..]) }
for column in 1..n { "column {column} has each digit once": all_different(grid[.., column]) }

let starts = [1 + box * i for i in 0..box - 1]
for top in starts, left in starts {
    "the box at r{top}c{left} has each digit once": all_different(grid[top..top + box - 1, left..left + box - 1])
}

draw text(grid), borders(boxes(grid, box, box))
