# The built-ins that the language can say in its own terms.
# A def whose only parameter is `items` gets all its arguments flattened into that one list.

def all_equal(items) = all(items[i] = items[max(i - 1, 1)] for i in 1..len(items))

def increasing(items) = all(items[max(i - 1, 1)] <= items[i] for i in 1..len(items))

def strictly_increasing(items) {
    for i in 2..len(items) { items[i - 1] < items[i] }
    # A single item must still be defined.
    if len(items) = 1 { items[1] = items[1] }
}

def all_different_except(xs, value) {
    let x = flatten(xs)
    value = value
    for i in 1..len(x) {
        x[i] = x[i]
        for j in i + 1..len(x) { x[i] != x[j] or x[i] = value }
    }
}

def canonical(grid) {
    let upright = [flatten(row) for row in grid]
    for turned in if len(grid) = len(transpose(grid)) then [upright, transpose(upright)] else [upright] {
        for flipped in [turned, reverse(turned)] {
            lex_less_eq(flatten(upright), flatten(flipped))
            lex_less_eq(flatten(upright), flatten(reverse(row) for row in flipped))
        }
    }
}
