# Ripple Effect: a region of n cells holds the numbers from 1 to n. Two equal numbers in a row or a
# column have at least that many cells between them.
param clues[rows, cols] in 1..rows * cols
param regions[rows, cols] in text
let largest = max(len(region) for region in regions(regions))
var grid[rows, cols] in 1..largest

given(grid, clues)
for region in regions(regions) {
    "the region at {region[1]} holds 1 to {len(region)}": all_different(grid[region]) and max(grid[region]) <= len(region)
}
for line in lines(clues), k in 1..largest, near in windows(line, min(k + 1, len(line))) {
    "two {k}s have at least {k} cells between them": count(grid[p] = k for p in near) <= 1
}

draw text(grid), borders(regions)
make regions = random_regions(rows, cols, 1..5, rows * cols * 2 div 7)
