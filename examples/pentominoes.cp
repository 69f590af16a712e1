# Tile a rectangle of 60 cells with the twelve pentominoes, which may be turned and flipped.
param rows = 6
let cols = 60 / rows

enum Piece = F, I, L, N, P, T, U, V, W, X, Y, Z
# Each cell of a piece is two digits: its row and its column.
param shape[Piece, 5] = [
    [01, 02, 10, 11, 21], [00, 01, 02, 03, 04], [00, 01, 02, 03, 10], [00, 01, 11, 12, 13],
    [00, 01, 10, 11, 20], [00, 01, 02, 11, 21], [00, 02, 10, 11, 12], [00, 10, 20, 21, 22],
    [00, 10, 11, 21, 22], [01, 10, 11, 12, 21], [00, 01, 02, 03, 11], [00, 01, 11, 21, 22],
]

def turned(piece) = [
    [[down * [cell div 10, cell mod 10][axis], right * [cell mod 10, cell div 10][axis]] for cell in shape[piece]]
    for axis in 1..2, down in [-1, 1], right in [-1, 1]
]
def fits(cells, r, c) = all(r + a in 1..rows and c + b in 1..cols for [a, b] in cells)
# A set is in ascending order, so each place has one spelling however symmetric the piece is.
def places(piece) = [
    {(r + a - 1) * cols + c + b for [a, b] in cells}
    for cells in turned(piece), r in 1..rows, c in 1..cols where fits(cells, r, c)
]

var covered[Piece, 5] in 1..60  # the cells under each piece, numbered row by row
var part[60] in 1..60           # and the other way round: which of those 60 parts is on each cell

inverse(flatten(covered), part)
for piece in Piece { table(covered[piece], places(piece)) }

let piece = [[Piece[(part[(r - 1) * cols + c] + 4) div 5] for c in 1..cols] for r in 1..rows]
draw text(piece), borders(piece)
