# Sudoku: each digit once in every row, column and box. `-D box=4` makes it 16×16.
param box = 3
let n = box^2
param clues[n, n]

var grid[n, n] in 1..n

given(grid, clues)
for i in 1..n {
    all_different(grid[i, ..])
    all_different(grid[.., i])
}
for r in 0..box - 1, c in 0..box - 1 {
    all_different(grid[r * box + 1..(r + 1) * box, c * box + 1..(c + 1) * box])
}
