# The numbers 1 to 19 in a hexagon, so that every straight line adds up to 38.
#
#     a b c
#    d e f g
#   h i j k l
#    m n o p
#     q r s
var a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s in 1..19

all_different(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s)
for line in [
    [a, b, c], [d, e, f, g], [h, i, j, k, l], [m, n, o, p], [q, r, s],
    [a, d, h], [b, e, i, m], [c, f, j, n, q], [g, k, o, r], [l, p, s],
    [c, g, l], [b, f, k, p], [a, e, j, o, s], [d, i, n, r], [h, m, q],
] {
    sum(line) = 38
}

show "    {[a, b, c]}\n  {[d, e, f, g]}\n{[h, i, j, k, l]}\n  {[m, n, o, p]}\n    {[q, r, s]}"
