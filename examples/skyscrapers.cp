# Skyscrapers: every row and column has one building of each height from 1 to n. A number outside counts the
# buildings that can be seen from there, where a taller one hides those behind it.
param clues[n, n] in 1..n
param top[n] in 1..n blank 0
param bottom[n] in 1..n blank 0
param left[n] in 1..n blank 0
param right[n] in 1..n blank 0
var height[n, n] in 1..n

def seen(line) = count(line[i] = max(line[1..i]) for i in 1..n)

given(height, clues)
latin(height)
for i in 1..n, [side, clue, line] in [
    ["the top of column", top[i], height[.., i]], ["the bottom of column", bottom[i], reverse(height[.., i])],
    ["the left of row", left[i], height[i, ..]], ["the right of row", right[i], reverse(height[i, ..])],
] where clue != 0 {
    "from {side} {i}, {clue} can be seen": seen(line) = clue
}

draw text(height), above(top), below(bottom), left(left), right(right)
make top = [seen(column) for column in transpose(height)]
make bottom = [seen(reverse(column)) for column in transpose(height)]
make left = [seen(row) for row in height]
make right = [seen(reverse(row)) for row in height]
