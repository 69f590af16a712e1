# Hashi: join the islands by straight bridges, at most two to a pair, which never cross. A number counts
# the bridges of its island, and all the islands hang together. An "x" is an island with no number.
param clues[rows, cols] in {1..8, "x"}
let islands = clued(clues)
let water = mask(clues, "")
def across(p, d) = p + (len(sight(water, p, d)) + 1) * d
let spans = [[p, across(p, d)] for p in islands, d in [east, south] where inside(clues, across(p, d))]
var bridges[spans] in 0..2

for [p, total] in degrees(islands, spans, bridges) where clues[p] != "x" {
    "the {clues[p]} at {p} counts its bridges": total = clues[p]
}
let passing = [[q, bridges[[p, across(p, d)]]] for p in islands, d in [east, south] where inside(clues, across(p, d)), q in sight(water, p, d)]
for [q, over] in grouped(passing) { "no bridges cross at {q}": count(lines > 0 for lines in over) <= 1 }
"the islands hang together": connected(not water, spans, [lines > 0 for lines in bridges])

for span in spans { draw bridge(span, bridges[span]) }
draw circle(not water)
for p in numbered(clues) { draw text(p, clues[p]) }
