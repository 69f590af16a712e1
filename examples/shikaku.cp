# Shikaku: cut the grid into rectangles. Each holds one number, which is its area.
param clues[rows, cols] in 1..rows * cols
param unknown in text = []  # cells such as "r2c3" with a question mark: any area will do
let numbers = flatten(clued(clues), [cell(p) for p in unknown])
var room[rows, cols] in indices(numbers)

let is_number = [[cell(r, c) in numbers for c in 1..cols] for r in 1..rows]
def areas(p) = if is_blank(clues, p) then 1..rows * cols else [clues[p]]
"the grid is cut into rectangles, each with its area in it": tiling(room, [
    [box for area in areas(p), box in rectangles(clues, p, area) where count(is_number[box]) = 1]
    for p in numbers
])

draw text(clues), text(unknown, "?"), borders(room)

make boxes = regions(random_rectangles(rows, cols, 2..rows + 2))
make clues[rows, cols] in 0..rows + 2 {
    for box in boxes { count(clues[p] > 0 for p in box) = 1 and sum(clues[box]) = len(box) }
}
