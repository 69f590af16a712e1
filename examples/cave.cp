# Cave: shade cells so that the unshaded ones form one cave, and every shaded cell is joined to the
# border through others. Each number is in the cave, and counts the cells of the cave that can be seen
# from it along its row and column, itself included.
param clues[rows, cols] in 1..rows + cols - 1
param unknown in text = []  # cells such as "r2c3" with a question mark: they are in the cave
var rock[rows, cols] in bool

let cave = not rock
"the cave is in one piece": connected(cave)
"all rock is joined to the border": connected(padded(rock, true))
for p in clued(clues) {
    cave[p]
    "{p} sees {clues[p]} cells, with itself": 1 + seen_from(cave, p) = clues[p]
}
for p in unknown { cave[cell(p)] }

draw shade(rock), text(clues), text(unknown, "?")
