# Jigsaw sudoku: every row, column and region holds each of the numbers from 1 to n once.
param clues[n, n] in 1..n
param regions[n, n] in text
var grid[n, n] in 1..n

given(grid, clues)
latin(grid)
for region in regions(regions) {
    assert(len(region) = n, "the region at {region[1]} has {len(region)} cells, not {n}")
    "the region at {region[1]} repeats no digit": all_different(grid[region])
}

draw text(grid), borders(regions)
make regions = random_regions(n, n, n)
