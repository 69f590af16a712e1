# Sudoku and its variants. Cells are written as setters write them, as in "r1c1 r1c2", or as a list.
# If the model draws, each of these adds its own part of the picture.

# The digits in some cells.
def digits(grid, places) = [grid[cell(p)] for p in if is_text(places) then split(places) else places]

# No row or column repeats a digit.
def latin(grid) {
    for r in indices(grid) { "row {r} repeats no digit": all_different(grid[r]) }
    let columns = transpose(grid)
    for c in indices(columns) { "column {c} repeats no digit": all_different(columns[c]) }
}

# Nor does any box of this size.
def sudoku(grid, height, width) {
    latin(grid)
    assert(len(grid) = height * width, "{height}×{width} boxes do not fit a grid of {len(grid)} rows")
    let all = _boxes(concat([[concat([row]) for row in grid]]), height, width)
    for k in indices(all) { "box {k} repeats no digit": all_different(all[k]) }
    draw borders(boxes(grid, height, width))
}

def _boxes(grid, height, width) = [
    flatten(grid[r * height + 1..(r + 1) * height, c * width + 1..(c + 1) * width])
    for r in 0..width - 1, c in 0..height - 1
]

# The boxes are as near to square as can be, and never taller than wide.
def sudoku(grid) {
    let height = max(k for k in 1..len(grid) where k * k <= len(grid) and len(grid) mod k = 0)
    sudoku(grid, height, len(grid) div height)
}

# The digits rise from the bulb, which comes first.
def thermometer(grid, places) {
    "the thermometer {places} rises": strictly_increasing(digits(grid, places))
    draw thermometer(places)
}

# The digit in the circle, which comes first, is the sum of the others.
def arrow(grid, places) {
    "the arrow {places} adds up to its circle": 2 * digits(grid, places)[1] = sum(digits(grid, places))
    draw arrow(places)
}

# The digits differ, and have this total.
def cage(grid, places, total) {
    "the cage {places} makes {total} with no repeat":
        all_different(digits(grid, places)) and sum(digits(grid, places)) = total
    draw cage(places, total)
}

# Each digit and the next differ by 1.
def white_dot(grid, places) {
    "{places} differ by 1": all(abs(a - b) = 1 for [a, b] in windows(digits(grid, places), 2))
    draw dots(places)
}

# Of each digit and the next, one is twice the other.
def black_dot(grid, places) {
    "of {places}, one is twice the other":
        all(a = 2 * b or b = 2 * a for [a, b] in windows(digits(grid, places), 2))
    draw dots(places, "black")
}

# Each digit and the next differ by at least 5.
def whisper(grid, places) {
    "each step of {places} is at least 5":
        all(abs(a - b) >= 5 for [a, b] in windows(digits(grid, places), 2))
    draw stroke(places, "green")
}

# The digits are consecutive, in any order.
def renban(grid, places) {
    let line = digits(grid, places)
    "{places} are consecutive in some order": all_different(line) and consecutive(line)
    draw stroke(places, "purple")
}

# The digits read the same from both ends.
def palindrome(grid, places) {
    "{places} reads the same both ways": digits(grid, places) = reverse(digits(grid, places))
    draw stroke(places)
}

# In a row or a column, such as `grid[3, ..]`, the digits between the 1 and the 9 have this
# total. In place of the 9 comes the length of the line.
def sandwich(line, total) {
    let row = flatten(line)
    "from {row[1]} to {row[len(row)]}, the digits between 1 and {len(row)} make {total}":
        sum_between(row, 1, len(row), total)
    draw before(row, total)
}

# Digits that are a knight's move apart differ.
def anti_knight(grid) {
    for [p, q] in links(grid, knight_moves) { "{p} and {q} are a knight's move apart": grid[p] != grid[q] }
}

# Digits that are a king's move apart differ.
def anti_king(grid) {
    for [p, q] in links(grid, king_moves) { "{p} and {q} are a king's move apart": grid[p] != grid[q] }
}
