# Names that later releases may give to built-ins.
def assert(x) = x + 1
def loop(x) = 2 * x
enum Kind = path, tree, draw
let cells = 3
var regions, text in 1..cells
var kind in Kind
assert(regions) = loop(text)
kind != tree
