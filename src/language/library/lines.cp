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
