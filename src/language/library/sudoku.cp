# Sudoku and its variants. Cells are written as setters write them, as in "r1c1 r1c2", or as a list.
# If the model draws, each of these adds its own part of the picture.

# The digits in some cells.
def digits(grid, places) = [grid[p] for p in _cells(places)]

def _cells(places) = [cell(p) for p in if is_text(places) then split(places) else places]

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
    sudoku(grid, _box_height(grid), len(grid) div _box_height(grid))
}

def _box_height(grid) = max(k for k in 1..len(grid) where k * k <= len(grid) and len(grid) mod k = 0)

def _usual_boxes(grid) = boxes(grid, _box_height(grid), len(grid) div _box_height(grid))

# No digit comes twice in the same place of a box.
def disjoint_groups(grid) {
    let places = transpose(regions(_usual_boxes(grid)))
    for k in indices(places) { "place {k} of the boxes repeats no digit": all_different(grid[places[k]]) }
}

# The diagonal from the top left corner repeats no digit.
def sudoku_diagonal(grid) {
    "the diagonal repeats no digit": all_different(diagonal(grid))
    draw stroke(diagonal(_places(grid)), "blue")
}

# Nor does that from the top right corner.
def sudoku_antidiagonal(grid) {
    "the antidiagonal repeats no digit": all_different(antidiagonal(grid))
    draw stroke(antidiagonal(_places(grid)), "blue")
}

# Some grey cells repeat no digit.
def extra_region(grid, places) {
    "the grey region {places} repeats no digit": all_different(digits(grid, places))
    draw shade(places, "grey")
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

# The same for a pill of several cells, whose digits are read as one number.
def arrow(grid, pill, places) {
    let [head, shaft] = [_cells(pill), _cells(places)]
    "the arrow {places} adds up to the number in {pill}": number(grid[head]) = sum(grid[shaft])
    let start = [p for p in head for d in king_moves where p + d = shaft[1]]
    draw stroke(head), circle(head), arrow(flatten(flatten(start, head)[1], shaft))
}

# The digits differ.
def cage(grid, places) {
    "the cage {places} has no repeat": all_different(digits(grid, places))
    draw cage(places)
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

# The same with another difference.
def white_dot(grid, places, gap) {
    "{places} differ by {gap}": all(abs(a - b) = gap for [a, b] in windows(digits(grid, places), 2))
    for pair in windows(_cells(places), 2) { draw badge(pair, gap) }
}

# Of each digit and the next, one is twice the other.
def black_dot(grid, places) {
    "of {places}, one is twice the other":
        all(a = 2 * b or b = 2 * a for [a, b] in windows(digits(grid, places), 2))
    draw dots(places, "black")
}

# The same with another ratio.
def black_dot(grid, places, ratio) {
    "of {places}, one is {ratio} times the other":
        all(a = ratio * b or b = ratio * a for [a, b] in windows(digits(grid, places), 2))
    for pair in windows(_cells(places), 2) { draw badge(pair, "×{ratio}") }
}

# Each digit and the next make 10.
def x_mark(grid, places) {
    "{places} make 10": all(a + b = 10 for [a, b] in windows(digits(grid, places), 2))
    for pair in windows(_cells(places), 2) { draw between(pair, "X") }
}

# Each digit and the next make 5.
def v_mark(grid, places) {
    "{places} make 5": all(a + b = 5 for [a, b] in windows(digits(grid, places), 2))
    for pair in windows(_cells(places), 2) { draw between(pair, "V") }
}

# The cells that share a side, but for those that are next to each other in one of the `marked` lists.
def _unmarked(grid, marked) = [
    pair
    for known in [[sorted(pair) for places in marked, pair in windows(_cells(places), 2)]]
    for pair in dominoes(grid) where pair not in known
]

# No two digits that share a side differ by 1, but for the `marked` pairs.
def no_white_dots(grid, marked) {
    for [p, q] in _unmarked(grid, marked) { "{p} and {q} have no dot, so do not differ by 1": abs(grid[p] - grid[q]) != 1 }
}

# No digit is twice one that it shares a side with, but for the `marked` pairs.
def no_black_dots(grid, marked) {
    for [p, q] in _unmarked(grid, marked) {
        "{p} and {q} have no dot, so neither is twice the other": grid[p] != 2 * grid[q] and grid[q] != 2 * grid[p]
    }
}

# No two digits that share a side make 5 or 10, but for the `marked` pairs.
def no_xv(grid, marked) {
    for [p, q] in _unmarked(grid, marked) {
        "{p} and {q} have no mark, so make neither 5 nor 10": grid[p] + grid[q] != 5 and grid[p] + grid[q] != 10
    }
}

# These are all the white dots and all the black ones that could be drawn. Between 1 and 2, either will do.
def kropki(grid, whites, blacks) {
    for places in whites { white_dot(grid, places) }
    for places in blacks { black_dot(grid, places) }
    no_white_dots(grid, concat([whites, blacks]))
    no_black_dots(grid, concat([whites, blacks]))
}

# These are all the marks X and V that could be drawn.
def xv(grid, tens, fives) {
    for places in tens { x_mark(grid, places) }
    for places in fives { v_mark(grid, places) }
    no_xv(grid, concat([tens, fives]))
}

# Each digit and the next differ by at least 5.
def whisper(grid, places) {
    "each step of {places} is at least 5":
        all(abs(a - b) >= 5 for [a, b] in windows(digits(grid, places), 2))
    draw stroke(places, "green")
}

# The same with another least difference.
def whisper(grid, places, gap) {
    "each step of {places} is at least {gap}":
        all(abs(a - b) >= gap for [a, b] in windows(digits(grid, places), 2))
    draw stroke(places, "green")
}

# The digits along the line lie strictly between those at its ends.
def between_line(grid, places) {
    let line = digits(grid, places)
    let [first, last, inner] = [line[1], line[len(line)], line[2..len(line) - 1]]
    "{places} lie between their ends": all(first < x < last for x in inner) or all(first > x > last for x in inner)
    draw stroke(places), circle([_cells(places)[1], _cells(places)[len(line)]])
}

# The borders of the boxes cut the line into parts, which all have the same sum.
def region_sum_line(grid, places) {
    region_sum_line(grid, places, _usual_boxes(grid))
}

# The same with the regions of a map.
def region_sum_line(grid, places, map) {
    let line = _cells(places)
    let starts = flatten(1, [i for i in 2..len(line) where map[line[i]] != map[line[i - 1]]], len(line) + 1)
    let parts = [line[first..next - 1] for [first, next] in windows(starts, 2)]
    for [part, next] in windows(parts, 2) { "{part} and {next} have the same sum": sum(grid[part]) = sum(grid[next]) }
    draw stroke(places, "blue")
}

# The four cells round a corner hold these digits, each at least as often as it is listed.
def quadruple(grid, places, values) {
    "{places} include {values}":
        all(count(x = value for x in digits(grid, places)) >= len(copies) for [value, copies] in grouped(zip(values, values)))
    draw badge(places, joined(values, " "))
}

# From a cell outside the grid, the digits along a diagonal have this total. They may repeat.
def little_killer(grid, start, direction, total) {
    let line = ray(grid, cell(start), direction)
    assert(len(line) > 0, "from {start}, this direction does not lead into the grid")
    "the diagonal {line} makes {total}": sum(grid[line]) = total
    draw pointer(start, direction, total)
}

# Two shapes hold the same digits, cell for cell.
def clone(grid, places, others) {
    for [p, q] in zip(_cells(places), _cells(others)) { "{q} is a clone of {p}": grid[p] = grid[q] }
    draw shade(places, "orange"), shade(others, "orange")
}

def odd_cells(grid, places) {
    for p in _cells(places) { "{p} is odd": grid[p] mod 2 = 1 }
    draw circle(places, "grey")
}

def even_cells(grid, places) {
    for p in _cells(places) { "{p} is even": grid[p] mod 2 = 0 }
    draw square(places)
}

# Each of the cells is less than those beside it that are not among them.
def minimum_cells(grid, places) {
    let own = _cells(places)
    for p in own, q in adjacent(grid, p) where q not in own { "{p} is less than {q}": grid[p] < grid[q] }
    draw shade(own, "blue"), corner(own, "min")
}

# The same, but greater.
def maximum_cells(grid, places) {
    let own = _cells(places)
    for p in own, q in adjacent(grid, p) where q not in own { "{p} is greater than {q}": grid[p] > grid[q] }
    draw shade(own, "red"), corner(own, "max")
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
