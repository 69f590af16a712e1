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
    for shape in shapes, form in [normalised(shape)], p in room
    where p + form[len(form)] in room and all(p + step in room for step in form)
]

# The rectangles in a grid that have this area and hold the cell `p`.
def rectangles(grid, p, area) = [
    rectangle(corner, height, area div height)
    for height in 1..min(area, len(grid)) where area mod height = 0
    for corner in _corners(indices(grid), indices(grid[p[1]]), p, height, area div height)
]

def _corners(rows, columns, p, height, width) = rectangle(
    cell(max(min(rows), p[1] - height + 1), max(min(columns), p[2] - width + 1)),
    min(p[1], max(rows) - height + 1) - max(min(rows), p[1] - height + 1) + 1,
    min(p[2], max(columns) - width + 1) - max(min(columns), p[2] - width + 1) + 1,
)

# The grid is cut into pieces. For each index `k` of `options`, the cells with the value `k` are one
# of the lists in `options[k]`, and no cell has any other value.
def tiling(grid, options) {
    let pieces = [[k, piece] for k in indices(options), piece in options[k]]
    helper is_laid[len(pieces)] in bool
    for k in indices(options) { len(options[k]) > 0 }
    for [_, rivals] in grouped([[pieces[i, 1], is_laid[i]] for i in indices(pieces)]) { count(rivals) = 1 }
    let covers = grouped([[cell(p), i] for i in indices(pieces), p in pieces[i, 2]])
    len(covers) = len(cells(grid))
    for [p, rivals] in covers {
        count(is_laid[rivals]) = 1
        grid[p] in [pieces[i, 1] for i in rivals]
        for i in rivals { is_laid[i] -> grid[p] = pieces[i, 1] }
    }
}
