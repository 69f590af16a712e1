# Shimaguni: shade one island in each region. A number is the size of its region's island. Islands do not share
# a side, and those of regions that have a border between them differ in size.
param clues[rows, cols] in 1..rows * cols
param regions[rows, cols] in text
var shaded[rows, cols] in bool

for region in regions(regions) {
    let sides = [[i, j] for [i, j] in pairs(indices(region)) where region[j] - region[i] in directions]
    "the region at {region[1]} holds one island": any(shaded[region]) and connected(shaded[region], sides)
    for p in region where not is_blank(clues, p) { "the island at {p} has size {clues[p]}": count(shaded[region]) = clues[p] }
}
for [p, q] in dominoes(regions) where regions[p] != regions[q] { "no two islands share a side": not (shaded[p] and shaded[q]) }
for [a, b] in pairs(regions(regions)) where any(p + d in b for p in a, d in directions) {
    "the islands of the regions at {a[1]} and {b[1]} differ in size": count(shaded[a]) != count(shaded[b])
}

draw shade(shaded, "grey"), borders(regions), text(clues)
make regions = random_regions(rows, cols, 2..8)
