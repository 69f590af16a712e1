# Tents: tie one tent to each tree ("x"), in a cell beside it. Each tent has its own tree, and no two
# tents touch, even at a corner. The numbers count the tents in each row and column.
param clues[height, width] in {"x"}
param rows[height] in 0..width blank -1
param columns[width] in 0..height blank -1
var tent[height, width] in bool

let ropes = [[p, q] for p in clued(clues), q in adjacent(clues, p) where is_blank(clues, q)]
helper is_tied[len(ropes)] in bool

for [p, tied] in degrees(cells(clues), ropes, is_tied) {
    if is_blank(clues, p) {
        "a tent at {p} needs a tree of its own": tied = tent[p]
    } else {
        "the tree at {p} has one tent": tied = 1
        not tent[p]
    }
}
"no two tents touch": isolated(tent)
for r in 1..height where rows[r] != -1 { "row {r} has {rows[r]} in all": count(tent[r, ..]) = rows[r] }
for c in 1..width where columns[c] != -1 { "column {c} has {columns[c]} in all": count(tent[.., c]) = columns[c] }

draw text(clued(clues), "♣"), text(tent, "▲"), left(rows), above(columns)
