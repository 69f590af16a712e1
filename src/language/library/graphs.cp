# Constraints on any graph. `edges` is a list of pairs, and `used` has a condition for each.

# The used edges form one path between two nodes. With one more edge, it would be a loop.
def path(edges, used, from, to) = loop(concat([edges, [[from, to]]]), [used, true])

# The true `nodes` are joined by the used edges, and no used edge touches any other node.
def connected(nodes, edges, used) {
    let on = flatten(used)
    let before = len(flatten(nodes))
    assert(len(on) = len(edges), "there are {len(edges)} edges and {len(on)} conditions")
    let ends = [[position(nodes, end), before + k] for [k, edge] in zip(indices(on), edges), end in edge]
    let parts = flatten(nodes, on)
    for [node, edge] in ends { parts[edge] -> parts[node] }
    connected(parts, ends)
}

# The same, and there is just one way from any true node to any other.
def tree(nodes, edges, used) {
    connected(nodes, edges, used)
    forest(edges, used)
    count(used) = count(nodes) - any(nodes)
}

# The true cells of a grid are joined side to side, and close no loop.
def tree(grid) {
    connected(grid)
    forest(dominoes(grid), [grid[p] and grid[q] for [p, q] in dominoes(grid)])
}

# Each node, paired with how many used edges it has.
def degrees(nodes, edges, used) = [
    [node, sum(own)]
    for [node, own] in grouped(concat([[[node, 0] for node in nodes], [[end, on] for [edge, on] in zip(edges, flatten(used)), end in edge]]))
]
