# Plain counting models with known answers, each at a small size and a large one. The tests and the
# `ways` benchmark both read them.

#= apart: no two neighbours set
#> -D n=12 => count 377
#> -D n=300 => count 581811569836004006491505558634099066259034153405766997246569401
param n
var x[n] in bool
for i in 2..n { not (x[i] and x[i - 1]) }

#= coins: ways to pay
#> -D n=200 => count 73682
#> -D n=2000 => count 23812353521
param n
let coin = [1, 2, 5, 10, 20, 50, 100, 200]
var k[8] in 0..n
sum(coin[i] * k[i] for i in 1..8) = n

#= dice: dice
#> -D n=6 => count 4221
#> -D n=30 => count 8153387690862163263471
param n
var d[n] in 1..6
sum(d) = 10 * n / 3

#= tickets: lucky tickets
#> -D n=3 => count 55252
#> -D n=10 => count 3081918923741896840
param n
var d[2, n] in 0..9
sum(d[1]) = sum(d[2])

#= partitions: partitions
#> -D n=30 => count 5604
#> -D n=200 => count 3972999029388
param n
var k[n] in 0..n
sum(i * k[i] for i in 1..n) = n

#= dominoes: dominoes
#> -D n=6 => count 6728
#> -D n=14 => count 112202208776036178000000
param n
var across[n, n - 1], down[n - 1, n] in bool
for r in 1..n, c in 1..n {
    count([across[r, k] for k in c - 1..c where k in 1..n - 1], [down[k, c] for k in r - 1..r where k in 1..n - 1]) = 1
}

#= colours: three colours on a grid
#> -D n=4 => count 7812
#> -D n=10 => count 508279521493590763140
param n
var g[n, n] in 1..3
for r in 1..n, c in 2..n { g[r, c] != g[r, c - 1]; g[c, r] != g[c - 1, r] }

#= halves: half of each line
#> -D n=4 => count 90
#> -D n=8 => count 116963796250
param n
var g[n, n] in bool
for i in 1..n { count(g[i, ..]) = n / 2; count(g[.., i]) = n / 2 }

#= kings: as many kings as fit
#> -D n=6 => count 3600
#> -D n=12 => count 5109144543
param n
var k[n, n] in bool
for r in 2..n, c in 2..n { count(k[r - 1..r, c - 1..c]) <= 1 }
count(k) = (n / 2)^2

#= permutations: no neighbours in sequence
#> -D n=7 => count 646
#> -D n=15 => count 175203184374
param n
var p[n] in 1..n
all_different(p)
for i in 2..n { abs(p[i] - p[i - 1]) != 1 }

#= automaton: never three ones running
#> -D n=10 => count 504
#> -D n=200 => count 96788021483868185755366794750676207936615188985358133
param n
var x[n] in 0..1
regular(x, [[1, 0, 1], [1, 1, 2], [2, 0, 1], [2, 1, 3], [3, 0, 1]], 1, 1..3)

#= pentominoes: pentominoes in a rectangle of n rows
#> -D n=3 => count 8
#> -D n=6 => count 9356
param n
let board = cells([[0 for c in 1..60 / n] for r in 1..n])
let pictures = [
    ".## ##. .#.", "#####", "#### #...", "##.. .###", "## ## #.", "### .#. .#.",
    "#.# ###", "#.. #.. ###", "#.. ##. .##", ".#. ### .#.", "#### .#..", "##. .#. .##",
]
let ways = [[k, place] for k in 1..12, place in placements(orientations(shape(pictures[k])), board)]
var chosen[len(ways)] in bool
for k in 1..12 { count(chosen[w] for w in indices(ways) where ways[w][1] = k) = 1 }
for p in board { count(chosen[w] for w in indices(ways) where p in ways[w][2]) = 1 }

#= regions: connected sets of cells
#> -D n=4 => count 11506
#> -D n=8 => count 51016818604894742
param n
var on[n, n] in bool
any(on)
connected(on)

#= loops: loops along the lines of a grid
#> -D n=4 => count 9349
#> -D n=7 => count 603841648931
param n
var inside[0..n + 1, 0..n + 1] in bool
not any(inside[0, ..], inside[n + 1, ..], inside[.., 0], inside[.., n + 1])
any(inside)
connected(inside)
connected([[not cell for cell in row] for row in inside])

#= tours: a rook's tours by single steps, in both directions
#> -D n=6 => count 2144
#> -D n=10 => count 934520913216
param n
let cell = [[(r - 1) * n + c for c in 1..n] for r in 1..n]
var next[n^2] in 1..n^2
for r in 1..n, c in 1..n { next[cell[r, c]] in neighbours(cell, r, c) }
circuit(next)

#= paths: self-avoiding paths between opposite corners
#> -D n=4 => count 184
#> -D n=8 => count 789360053252
param n
var across[n, n - 1], down[n - 1, n] in bool
path([across, down], [1, 1], [n, n])
