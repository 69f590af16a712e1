% The model of examples/knights_tour.cp.
include "circuit.mzn";
ann: rule;
int: n = 6;
array[1..n * n] of var 1..n * n: next;
constraint forall(r, c in 1..n)(next[(r - 1) * n + c] in {(a - 1) * n + b | a, b in 1..n where abs((a - r) * (b - c)) = 2});
constraint circuit(next);
solve :: int_search(next, rule, indomain_min) satisfy;
output [];
