# Cave: shade cells so that the unshaded ones form one cave, and every shaded cell is joined to the
# border through others. Each number is in the cave, and counts the cells of the cave that can be seen
# from it along its row and column, itself included.
param clues[rows, cols] in 1..rows + cols - 1
var rock[rows, cols] in bool

let cave = not rock
connected(cave)
connected(padded(rock, true))
for p in clued(clues) {
    cave[p]
    1 + seen_from(cave, p) = clues[p]
}

show "{picture(rock, clues)}"
