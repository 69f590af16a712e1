# Shapes. A shape is a list of cells.

# The shape of a picture, such as "### #..": its rows, with `#` for a cell.
def shape(picture) = [p for p in cells(split(picture)) where split(picture)[p] = "#"]

# The shape in reading order, moved so that its first cell is r0c0.
def normalised(shape) = _from_first(sorted([cell(p) for p in shape]))

def _from_first(shape) = [p - shape[1] for p in shape]

# The different ways to turn a shape.
def rotations(shape) = without_repeats([
    normalised([r * down + c * right for [r, c] in shape]) for [down, right] in zip([south, west, north, east], [east, south, west, north])
])

# The different ways to turn it or to flip it over.
def orientations(shape) = without_repeats(concat([rotations(shape), rotations([cell(c, r) for [r, c] in shape])]))

# Every way to move one of some shapes, as it is, to lie within a list of cells.
def placements(shapes, room) = [
    [p + step for step in form]
    for shape in shapes, form in [normalised(shape)], far in [form[len(form)]], p in room
    where p + far in room and all(p + step in room for step in form)
]

# The rectangles in a grid that have this area and hold the cell `p`.
def rectangles(grid, p, area) = [
    rectangle(corner, height, area div height)
    for height in _factors(area)
    for corner in _corners(_ends(grid), p, cell(height - 1, area div height - 1))
]

def _factors(number) = [k for k in 1..number where number mod k = 0]

def _ends(grid) = [cells(grid)[1], cells(grid)[len(cells(grid))]]

def _corners(ends, p, diagonal) = _between(ends[1], p - diagonal, p, ends[2] - diagonal)

# The cells that are neither above nor left of `a` and `b`, and neither below nor right of `c` and `d`.
def _between(a, b, c, d) = _spanned(cell(max(a[1], b[1]), max(a[2], b[2])), min(c[1], d[1]), min(c[2], d[2]))

def _spanned(corner, bottom, right) = rectangle(corner, bottom - corner[1] + 1, right - corner[2] + 1)

# The grid is cut into pieces. For each index `k` of `options`, the cells with the value `k` are one
# of the lists in `options[k]`, and no cell has any other value.
def tiling(grid, options) = tiling(
    grid, [flatten(k, position(grid, piece)) for k in indices(options), piece in options[k]], indices(options)
)
