# Constraints on lists.
#
# A def whose only parameter is `items` gets all its arguments flattened into that one list. As for
# any constraint, a call of one of these is false if an argument is undefined or a fraction.

def all_equal(items) = all(items[i - 1] = items[i] for i in 2..len(items))

def increasing(items) = all(items[i - 1] <= items[i] for i in 2..len(items))

def strictly_increasing(items) = all(items[i - 1] < items[i] for i in 2..len(items))

def decreasing(items) = increasing(reverse(items))

def strictly_decreasing(items) = strictly_increasing(reverse(items))

# Row by row, no rotation or reflection of the same shape comes earlier.
def canonical(grid) {
    let is_square = len(grid) = len(transpose(grid))
    for turned in if is_square then [grid, transpose(grid)] else [grid] {
        for flipped in [turned, reverse(turned)] {
            lex_less_eq(grid, flipped)
            lex_less_eq(grid, [reverse(row) for row in flipped])
        }
    }
}

# Item i goes in `bins[i]`, which is an index of `loads`. Each load is the total size in that bin.
def bin_packing(bins, sizes, loads) {
    assert(len(bins) = len(sizes), "there are {len(bins)} items and {len(sizes)} sizes")
    for bin in bins { bin in indices(loads) }
    for b in indices(loads) { loads[b] = sum(size * (bin = b) for [bin, size] in zip(bins, sizes)) }
    sum(loads) = sum(sizes)
}

# Each of `values` may first come only after the one before it has.
def value_precede(values, xs) {
    let row = flatten(xs)
    let steps = len(values)
    assert(len(without_repeats(values)) = steps, "a value comes twice")
    # The state is how many of the values have come so far. Any other value counts as 0.
    let ranks = [sum(k * (x = flatten(values)[k]) for k in 1..steps) for x in row]
    let moves = [[seen, k, max(seen, k)] for seen in 0..steps, k in 0..min(seen + 1, steps)]
    regular(ranks, moves, 0, 0..steps)
}

# Every `length` items in a row add up to at least `low` and at most `high`.
def sliding_sum(xs, length, low, high) = all(low <= sum(run) <= high for run in windows(xs, length))

# `ys` is `xs` in increasing order.
def sort(xs, ys) {
    let before = flatten(xs)
    let after = flatten(ys)
    assert(len(before) = len(after), "the lists differ in length: {len(before)} against {len(after)}")
    increasing(after)
    for k in indices(after) {
        after[k] in before
        count(x <= after[k] for x in before) >= k
        count(x < after[k] for x in before) < k
    }
}
