# Kuromasu: shade cells so that none share a side, and the rest hang together. Each number is unshaded,
# and counts the unshaded cells that can be seen from it along its row and column, itself included.
param clues[rows, cols] in 1..rows + cols - 1
param unknown in text = []  # cells such as "r2c3" with a question mark: they are unshaded
var shaded[rows, cols] in bool

let open = not shaded
"no two shaded cells share a side": separated(shaded)
"the unshaded cells hang together": connected(open)
for p in clued(clues) {
    open[p]
    "{p} sees {clues[p]} cells, with itself": 1 + seen_from(open, p) = clues[p]
}
for p in unknown { open[cell(p)] }

draw shade(shaded), circle(clued(clues)), text(clues), circle(unknown), text(unknown, "?")
