# Shakashaka: shade half of some white cells, as triangles, so that all that stays white is rectangles,
# upright or aslant. A number counts the triangles beside it; "x" is a black cell with no number.
enum Half = none, nw, ne, se, sw  # the corner that a triangle fills
param clues[rows, cols] in {0..5, "x"}  # some collections write 5 for "x"
var half[rows, cols] in Half

# Eight wedges meet at a corner. The white is all rectangles if its angles are of 2, 4 or 8 wedges.
def is_square(wedges) = all(
    leading(flatten(wedges, wedges)[i..i + 7]) in {2, 4} for i in 1..8 where wedges[i] and not wedges[(i + 6) mod 8 + 1]
)
let corners = [wedges for k in 0..255, wedges in [[k div 2^i mod 2 = 1 for i in 0..7]] where is_square(wedges)]
let open = mask(clues, "")
def is_white(p, dark) = inside(open, p) and open[p] and half[p] not in dark
let [top, right, bottom, left] = [[nw, ne], [ne, se], [se, sw], [sw, nw]]  # the triangles along each side

for p in rectangle(cell(1, 1), rows + 1, cols + 1), [a, b, c] in [[p + west, p + north + west, p + north]] {
    "the white at the top left of {p} has only right angles": table([
        is_white(p, top), is_white(p, left), is_white(a, right), is_white(a, top),
        is_white(b, bottom), is_white(b, right), is_white(c, left), is_white(c, bottom),
    ], corners)
}
for p in clued(clues) { half[p] = none }
for p in clued(clues) where clues[p] not in {"x", 5} {
    "the {clues[p]} at {p} counts the triangles beside it": count(it != none for it in neighbours(half, p)) = clues[p]
    draw text(p, clues[p])
}

draw shade(not open)
for [corner, way] in zip([ne, se, sw, nw], diagonals) { draw triangle(mask(half, corner), way) }
