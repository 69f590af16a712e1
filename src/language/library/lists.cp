# Lists.

# The items of two lists, in pairs.
def zip(a, b) = transpose([
    concat([list]) for list in [a, b] where assert(len(a) = len(b), "the lists differ in length: {len(a)} against {len(b)}")
])

# Every run of `length` items in a row.
def windows(list, length) = _runs_of(concat([list]), length)

def _runs_of(list, length) = [list[i..i + length - 1] for i in 1..len(list) - length + 1]

# Every two different items, each pair once.
def pairs(list) = [[list[i], list[j]] for i in indices(list), j in indices(list) where i < j]

# No two of some lists are equal. `all_different` would take them apart.
def different_lists(lists) = all(a != b for [a, b] in pairs(lists) where len(a) = len(b))

# The first of each constant that comes more than once.
def without_repeats(list) = [item for [item, _] in grouped([[item, 0] for item in list])]

# How many conditions hold before the first that does not.
def leading(conditions) = _leading(concat([conditions]))

def _leading(list) = count(all(list[1..i]) for i in 1..len(list))

# The index of the greatest item, or of the least. Of several, it is the first.
def arg_max(list) = _first_index(list, max(list))

def arg_min(list) = _first_index(list, min(list))

def _first_index(list, item) = min(if list[i] = item then i else max(indices(list)) for i in indices(list))

# The letters that some words use, in order.
def letters(words) = sorted(without_repeats(concat(words)))
