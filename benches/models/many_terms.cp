# Half of the terms are in one long sum, and half in short constraints.
param terms = 1000
let n = terms / 2

var x[n] in 0..9

sum((i mod 7 + 1) * x[i] for i in 1..n) = 10 * n
for i in 1..n / 2 { x[2 * i - 1] + x[2 * i] <= 12 }
