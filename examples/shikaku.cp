# Shikaku: cut the grid into rectangles. Each holds one number, which is its area.
param clues[rows, cols] in 1..rows * cols
let numbers = clued(clues)
var room[rows, cols] in indices(numbers)

"the grid is cut into rectangles, each with its area in it": tiling(room, [
    [box for box in rectangles(clues, p, clues[p]) where sum(clues[box]) = clues[p]]
    for p in numbers
])

draw text(clues), borders(room)
