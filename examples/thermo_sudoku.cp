# Thermo sudoku: a sudoku in which the digits rise along each thermometer, from its bulb. It may also have
# arrows that add up to their circles, white dots for a difference of 1, and black dots for a double.
param clues[n, n] in 1..n
param thermometers[t] in text  # each is its cells, as in "r1c1 r1c2 r2c2"
param arrows[a] in text = []
param white_dots[w] in text = []
param black_dots[b] in text = []
var grid[n, n] in 1..n

given(grid, clues)
sudoku(grid)
for places in thermometers { thermometer(grid, places) }
for places in arrows { arrow(grid, places) }
for places in white_dots { white_dot(grid, places) }
for places in black_dots { black_dot(grid, places) }

draw text(grid)
make thermometers = random_lines(n, n, 3..min(n, 6), n - 1)
