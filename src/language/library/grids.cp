# Cells, directions and the parts of a grid. Most of these give cells, which index any grid of that size.

let north = cell(-1, 0)

let east = cell(0, 1)

let south = cell(1, 0)

let west = cell(0, -1)

let directions = [north, east, south, west]

let diagonals = [cell(-1, 1), cell(1, 1), cell(1, -1), cell(-1, -1)]

let king_moves = concat([directions, diagonals])

let knight_moves = [cell(r, c) for r in -2..2, c in -2..2 where abs(r * c) = 2]

# The direction that a letter stands for: one of "nesw", or an arrow.
def direction(letter) = [
    directions[k]
    for way in [lower(letter)] where assert(way in "n↑^e→>s↓vw←<", "{letter} is not one of n, e, s and w, or an arrow")
    for k in 1..4 where way in ["n↑^", "e→>", "s↓v", "w←<"][k]
][1]

# The cells that hold a clue, and those that hold this one.
def clued(clues) = [p for p in cells(clues) where not is_blank(clues, p)]

def clued(clues, clue) = [p for p in cells(clues) where clues[p] = clue]

# The cells that hold a number.
def numbered(clues) = [p for p in clued(clues) where not is_text(clues[p])]

# The cells of the grid that are one of these steps from `p`.
def steps(grid, p, moves) = [p + move for move in moves where inside(grid, p + move)]

# The cells that share a side with `p`.
def adjacent(grid, p) = steps(grid, p, directions)

# Every two cells that are one of these moves apart, each pair once.
def links(grid, moves) = [
    [p, p + move]
    for move in without_repeats([if step < -step then -step else step for step in moves where step != -step])
    for p in cells(grid) where inside(grid, p + move)
]

# Every two cells that share a side.
def dominoes(grid) = links(grid, [east, south])

# The cells of each row, and then of each column.
def lines(grid) = concat([_places(grid), transpose(_places(grid))])

def _places(grid) = [[cell(r, c) for c in indices(grid[r])] for r in indices(grid)]

# The cells of each region of a map, in which equal labels make one region.
def regions(map) = [region for [_, region] in grouped([[map[p], p] for p in cells(map)])]

# A map of the grid that numbers its boxes of this size, row by row.
def boxes(grid, height, width) = [
    [r div height * ((len(row) - 1) div width + 1) + c div width + 1 for c in 0..len(row) - 1]
    for r in 0..len(grid) - 1, row in [concat([grid])[r + 1]]
]

# Every part of the grid of this size, as a grid of its items.
def windows(grid, height, width) = [
    grid[r..r + height - 1, c..c + width - 1]
    for [r, c] in cells(grid) where inside(grid, cell(r + height - 1, c + width - 1))
]

# Each stretch of a row or a column over which a grid of constant conditions is true.
def stretches(open) = [
    _stretch(open, p, d) for d in [east, south], p in cells(open) where open[p] and not at(open, p - d, false)
]

def _stretch(open, p, d) = concat([[p], sight(open, p, d)])

# How many true cells can be seen from `p` along its row and column, itself not counted.
def seen_from(open, p) = sum(leading(open[ray(open, p, d)]) for d in directions)

# A grid that says which cells have this value.
def mask(grid, value) = [[item = value for item in row] for row in grid]

# The grid with a margin of one value all round.
def padded(grid, value) = [
    [at(grid, cell(r, c), value) for c in _wider(indices(grid[min(indices(grid))]))]
    for r in _wider(indices(grid))
]

def _wider(range) = cell(min(range), 0)[1] - 1..cell(max(range), 0)[1] + 1

# No two true cells share a side.
def separated(grid) {
    for d in [east, south], p in cells(grid) { not (grid[p] and at(grid, p + d, false)) }
}

# No two true cells touch, even at a corner.
def isolated(grid) {
    let block = cell(min(2, len(grid)), min(2, len(transpose(grid))))
    let far = block - cell(1, 1)
    for p in cells(grid) where inside(grid, p + far) { count(grid[rectangle(p, block[1], block[2])]) <= 1 }
}

# No 2×2 block is all true.
def no_pools(grid) {
    let far = cell(1, 1)
    for p in cells(grid) where inside(grid, p + far) { not all(grid[rectangle(p, 2, 2)]) }
}

# For each cell, how many cells its group has.
def group_size(grid) = group_sum(grid, 1)

def group_size(nodes, edges) = group_sum(nodes, 1, edges)
