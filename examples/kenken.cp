# KenKen: a Latin square in which each cage's digits make its target by the cage's operation.
enum Operation = plus, minus, times, over, secret  # `secret` is any of the four
param cage[n, n] in 1..n^2 blank 0  # the number of each cell's cage, or a blank for none
param operation[cages] in Operation blank secret
param target[cages] blank -1

var grid[n, n] in 1..n

latin(grid)

def result(how, cells) =
    if how = plus then sum(cells)
    else if how = times then product(cells)
    else if how = minus then max(cells) - min(cells)
    else max(cells) / min(cells)
def sign(how) = if how = plus then "+" else if how = times then "×" else if how = minus then "−" else if how = over then "÷" else ""
def choices(how, cells) = if how != secret then [how] else if len(cells) = 2 then plus..over else [plus, times]

for k in flatten(cage) { assert(k in 0..cages, "cage {k} has no target") }
for k in 1..cages {
    let cells = [grid[r, c] for r in 1..n, c in 1..n where cage[r, c] = k]
    assert(len(cells) > 0, "no cell is in cage {k}; cages count from 1")
    assert(operation[k] in [minus, over] -> len(cells) = 2, "{operation[k]} takes two cells")
    if target[k] != -1 {
        let clue = "{target[k]}{sign(operation[k])}"
        "the cage {cells} makes {clue}": any(result(how, cells) = target[k] for how in choices(operation[k], cells))
        draw corner(cells[1], clue)
    }
}

draw text(grid), borders(cage)

make cage = random_regions(n, n, 2..4, n^2 * 2 div 5)
make digits = [grid[cells] for cells in regions(cage)]
make operation = [
    if len(d) > 2 then (if product(d) <= 60 then times else plus) else if max(d) mod min(d) = 0 then over else minus
    for d in digits
]
make target = [result(how, d) for [how, d] in zip(operation, digits)]
