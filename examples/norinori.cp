# Norinori: shade two cells in each region. The shaded cells form dominoes, which may cross the borders
# but do not share a side.
param regions[rows, cols] in text
var shaded[rows, cols] in bool

for region in regions(regions) { "the region at {region[1]} has 2 shaded": count(shaded[region]) = 2 }
for p in cells(shaded) { "a shaded cell at {p} has just one beside it": shaded[p] -> count(neighbours(shaded, p)) = 1 }

draw shade(shaded, "grey"), borders(regions)
make regions = random_regions(rows, cols, 2..10, rows * cols div 5)
