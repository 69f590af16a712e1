# The built-in constraints that the language can say in its own terms.
#
# A def whose only parameter is `items` gets all its arguments flattened into that one list. As for
# any constraint, a call is false if an argument is undefined or a fraction.

def all_equal(items) = all(items[i - 1] = items[i] for i in 2..len(items))

def increasing(items) = all(items[i - 1] <= items[i] for i in 2..len(items))

def strictly_increasing(items) = all(items[i - 1] < items[i] for i in 2..len(items))

def canonical(grid) {
    let is_square = len(grid) = len(transpose(grid))
    for turned in if is_square then [grid, transpose(grid)] else [grid] {
        for flipped in [turned, reverse(turned)] {
            lex_less_eq(grid, flipped)
            lex_less_eq(grid, [reverse(row) for row in flipped])
        }
    }
}
