# Easy as ABC: every row and column holds each of the first few letters once, and its other cells are empty.
# A letter outside is the first that is met from there.
enum Letter = none, A, B, C, D, E, F, G, H
param letters in 1..8 = 3
param clues[n, n] in Letter blank none
param top[n] in Letter blank none
param bottom[n] in Letter blank none
param left[n] in Letter blank none
param right[n] in Letter blank none
let used = A..Letter[letters + 1]
var grid[n, n] in {none, used}

def starts_with(line, letter) = all(line[i] in {none, letter} or any(it != none for it in line[1..i - 1]) for i in 1..n)

given(grid, clues)
for line in lines(grid) { "{line[1]} to {line[n]} have each letter once": cardinality(grid[line], used, [1 for _ in used]) }
for i in 1..n, [side, clue, line] in [
    ["the top of column", top[i], grid[.., i]], ["the bottom of column", bottom[i], reverse(grid[.., i])],
    ["the left of row", left[i], grid[i, ..]], ["the right of row", right[i], reverse(grid[i, ..])],
] where clue != none {
    "from {side} {i}, {clue} comes first": starts_with(line, clue)
}

for p in cells(grid) { if grid[p] != none { draw text(p, grid[p]) } }
draw above(top), below(bottom), left(left), right(right), before("r1c1 r2c2", "A–{max(used)}")

def first(line) = [letter for letter in line where letter != none][1]
make top = [first(column) for column in transpose(grid)]
make bottom = [first(reverse(column)) for column in transpose(grid)]
make left = [first(row) for row in grid]
make right = [first(reverse(row)) for row in grid]
