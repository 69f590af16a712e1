#= the same equation as two inequalities
#> => first {"x": 423025637, "y": 132897422}
var x, y in 0..10^9
314159265 * x - 1000000009 * y <= 7
314159265 * x >= 7 + 1000000009 * y

#= an equation under a condition
#> => optimum 1
var x, y in 0..10^9
var b in bool
b -> 314159265 * x = 1000000009 * y + 7
maximize b

#= an equation in one of two forms
#> => count 2
var x, y in 0..10^9
314159265 * x - 1000000009 * y = 7 or 314159265 * x - 1000000009 * y = 8

#= a few remainders
#> => count 6
var x in 0..998244352
(271828183 * x) mod 998244353 <= 5

#= the least with a small remainder
#> => optimum 116210422
var x in 1..998244352
(271828183 * x) mod 998244353 in 0..1
minimize x

#= a quotient that is a helper
#> => count 142857142857
var x in 0..10^12
helper k in 0..10^12
x = 7 * k + 4

#= a quotient by division
#> => count 142857142857
var x in 0..10^12
x - 7 * (x div 7) = 4

#= multiples of 3 or 5
#> => count 466666666667
var x in 1..10^12
x mod 3 = 0 or x mod 5 = 0

#= no multiple of 7
#> => count 857142857143
var x in 1..10^12
x mod 7 != 0

#= three different parts in order
#> => count 83333332833333334
var x, y, z in 1..10^9
x < y < z
x + y + z = 10^9

#= three parts that differ
#> => count 499999997000000004
var x[3] in 1..10^9
all_different(x)
sum(x) = 10^9

#= a triangle
#> => count 500000001500000001
var x, y in 0..10^9
x + y <= 10^9

#= change for a million
#> => count 33336133409000710001
var coins[4] in 0..10^6
coins[1] + 5 * coins[2] + 10 * coins[3] + 25 * coins[4] <= 10^6

#= cuww2
#> => count 0
var x[6] in 0..10000
12228 * x[1] + 36679 * x[2] + 36682 * x[3] + 48908 * x[4] + 61139 * x[5] + 73365 * x[6] = 89716838

#= cuww5
#> => count 0
var x[8] in 0..10000
13429 * x[1] + 26850 * x[2] + 26855 * x[3] + 40280 * x[4] + 40281 * x[5] + 53711 * x[6] + 53714 * x[7] + 67141 * x[8] = 45094583

#= one more than cuww1
#> => first {}
var x[5] in 0..10000
12223 * x[1] + 12224 * x[2] + 36674 * x[3] + 61119 * x[4] + 85569 * x[5] = 89643482

#= three unknowns
#> => first {}
var x, y, z in 0..10^6
1000003 * x + 999983 * y - 1299709 * z = 12345
x > 1000

#= even and odd
#> => count 0
var x, y, z in 0..10^9
x = 2 * y
x = 2 * z + 1

#= even and odd, under conditions
#> => optimum 1
var x, y, z in 0..10^9
maximize count(x = 2 * y, x = 2 * z + 1)

#= a cycle with factors
#> => count 0
var x, y, z in 0..10^9
2 * x < 3 * y
y < z
3 * z < 2 * x

#= a cycle that gains slowly
#> => optimum 0
var x, y in 0..10^12
1000000 * x <= 999999 * y
y <= x
maximize x

#= long sums in a cycle
#> => count 0
var a, b, c, d in 0..10^9
a + b < c + d
c + d <= a + b

#= a cycle through a maximum
#> => count 0
var x, y in 0..10^9
max(x, y) < min(x, y)

#= a maximum above both
#> => count 0
var x, y, top in 0..10^9
top = max(x, y)
x < top
y < top

#= equal and different
#> => count 0
var x, y in 0..10^9
x <= y
y <= x
x != y

#= a cycle through an index
#> => count 0
var x[3] in 0..10^9
var i in 1..3
var y in 0..10^9
x[i] > y
for k in 1..3 { x[k] < y }

#= tasks of unknown length in a cycle
#> => optimum 2
var s[3], d[3] in 1..10^9
maximize count(s[1] + d[1] <= s[2], s[2] + d[2] <= s[3], s[3] + d[3] <= s[1])

#= four tasks in a long day
#> => optimum 18
var start[4] in 0..10^9
var first, last in 0..10^9
let d = [3, 4, 5, 6]
for i in 1..4, j in i + 1..4 { start[i] + d[i] <= start[j] or start[j] + d[j] <= start[i] }
for i in 1..4 { first <= start[i]; start[i] + d[i] <= last }
minimize last - first

#= a remainder that is too large
#> => count 0
var p, q in 1..10^9
p mod q >= q

#= bells by division
#> => optimum 24808232837421
let bells = [[11, 0], [43, 5], [601, 12], [19, 30], [31, 41], [787, 44], [47, 60], [17, 69]]
var t in 0..10^15
var k[8] in 0..10^15
for i in 1..8 { t + bells[i][2] = bells[i][1] * k[i] }
minimize t

#= parity with !=
#> => count 16
let n = 14
var press[n, n] in bool
def at(r, c) = if r in 1..n and c in 1..n then press[r, c] else false
for r in 1..n, c in 1..n { ((at(r, c) != at(r - 1, c)) != (at(r + 1, c) != at(r, c - 1))) != at(r, c + 1) }

#= parity as a set
#> => count 1048576
let n = 30
var press[n, n] in bool
for p in cells(press) { count(press[p], neighbours(press, p)) in {1, 3, 5} }

#= parity by xor on a large board
#> => count 1048576
let n = 30
var press[n, n] in bool
def at(r, c) = if r in 1..n and c in 1..n then press[r, c] else false
for r in 1..n, c in 1..n { at(r, c) xor at(r - 1, c) xor at(r + 1, c) xor at(r, c - 1) xor at(r, c + 1) }

#= an odd board by degrees
#> => count 0
let n = 21
var across[n, n - 1], down[n - 1, n] in bool
loop([across, down])
for r in 1..n, c in 1..n { degree([across, down], cell(r, c)) = 2 }

#= an odd number of cells
#> => count 0
let n = 12
var across[n, n - 1], down[n - 1, n] in bool
loop([across, down])
count(visits([across, down], cell(r, c)) for r in 1..n, c in 1..n) = 101

#= an odd number of edges
#> => count 0
let n = 13
var across[n, n - 1], down[n - 1, n] in bool
loop([across, down])
count(across, down) = 169

#= a path between corners of one colour
#> => count 0
let n = 16
var across[n, n - 1], down[n - 1, n] in bool
path([across, down], cell(1, 1), cell(n, n))
for r in 1..n, c in 1..n { visits([across, down], cell(r, c)) }

#= a mutilated board
#> => count 0
let n = 16
let board = [[not (r = c and r in {1, n}) for c in 1..n] for r in 1..n]
let places = [d for d in dominoes(board) where all(board[d])]
var used[len(places)] in bool
for [p, total] in degrees(cells(board), places, used) { total = board[p] }

#= a sandwich with a variable for its total
#> => count 24
var x[4] in 1..4
var total in 0..9
all_different(x)
sandwich(x, total)

#= a sandwich over wide domains
#> => count 168
var x[6] in 0..99
sandwich(x, 390)
