# Lines between the cells of a grid. A `line` is `[across, down]`: two grids of conditions, which say
# whether each cell is joined to the one on its right, and to the one below.

# Whether the line leaves `p` in this direction. `exits(line, p)` has all four.
def goes(line, p, d) = d in directions and exits(line, p)[if d[1] = 0 then 3 - d[2] else 2 + d[1]]

def degree(line, p) = count(exits(line, p))

def visits(line, p) = any(exits(line, p))

def straight(line, p) = _straight(exits(line, p))

def _straight(ways) = ways[1] and ways[3] or ways[2] and ways[4]

def turns(line, p) = _turns(exits(line, p))

def _turns(ways) = (ways[1] or ways[3]) and (ways[2] or ways[4])

# Whether the line joins two cells that share a side.
def joins(line, p, q) = goes(line, p, q - p)

# For a line along the borders of cells: the four sides of one. Its top left corner has its indices.
def sides(line, p) = [line[1][p], line[2][p + east], line[1][p + south], line[2][p]]

# The two cells of each edge, in the order of `flatten(line)`.
def edges(line) = concat([[[p, p + east] for p in cells(line[1])], [[p, p + south] for p in cells(line[2])]])

# The line is one closed loop that neither branches nor crosses itself.
def loop(line) = loop(edges(line), line)

# The line is one path between two cells.
def path(line, from, to) = path(edges(line), line, cell(from), cell(to))

# The line closes no loop.
def forest(line) = forest(edges(line), line)

# For `show`: a picture of the line. It may have clues, and `#` for the true cells of `shaded`.
def drawing(line) = _drawing(line, [["" for _ in _columns(line)] for _ in line[1]], [])

def drawing(line, clues) = drawing(line, clues, [])

def drawing(line, clues, shaded) = _drawing(
    line, [[if is_blank(clues, p) then "" else "{clues[p]}" for p in row] for row in _places(clues)], shaded
)

def _drawing(line, marks, shaded) = joined([
    joined([
        _drawn(exits(line, cell(r, c)), mark, width, at(shaded, cell(r, c), false))
        for [c, mark] in zip(_columns(line), row)
    ])
    for width in [1 + max(1, [len(mark) for mark in flatten(marks)])], [r, row] in zip(indices(line[1]), marks)
], "\n")

def _columns(line) = if len(line[2]) > 0 then _across(line[2]) else _and_one_more(_across(line[1]))

def _across(grid) = indices(grid[min(indices(grid))])

def _and_one_more(range) = if len(range) = 0 then 1..1 else min(range)..max(range) + 1

def _drawn(ways, mark, width, is_shaded) = joined(concat([
    [if mark != "" then mark else if is_shaded then "#" else _joints[1 + ways[1] + 2 * ways[2] + 4 * ways[3] + 8 * ways[4]]],
    [if ways[2] then "─" else " " for _ in max(1, len(mark))..width - 1],
]))

let _joints = concat(["·╵╶└╷│┌├╴┘─┴┐┤┬┼"])
