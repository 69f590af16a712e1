# Fillomino: put a number in every cell, so that each group of equal numbers, joined side to side, has
# that many cells. A group may hold several clues, or none.
param clues[rows, cols] in 1..rows * cols
var grid[rows, cols] in 1..rows * cols

given(grid, clues)
"each group has as many cells as its number": group_size(grid) = grid

draw text(grid), borders(grid)
