# Star Battle: place the same number of stars in every row, column and region. No two touch, even at a
# corner.
param regions[rows, cols] in text
param stars in 1..cols = 1
var star[rows, cols] in bool

let many = if stars = 1 then "1 star" else "{stars} stars"
for r in 1..rows { "row {r} has {many}": count(star[r, ..]) = stars }
for c in 1..cols { "column {c} has {many}": count(star[.., c]) = stars }
for region in regions(regions) { "the region at {region[1]} has {many}": count(star[region]) = stars }
"no two stars touch": isolated(star)

draw borders(regions), text(star, "★")
make regions = random_regions(rows, cols, 2 * stars..3 * cols, rows)
