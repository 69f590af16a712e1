# Star Battle: place the same number of stars in every row, column and region. No two touch, even at a
# corner.
param regions[rows, cols] in text
param stars in 1..cols = 1
var star[rows, cols] in bool

for part in concat([lines(regions), regions(regions)]) { count(star[part]) = stars }
isolated(star)

show [[if cell then "*" else "." for cell in row] for row in star]
