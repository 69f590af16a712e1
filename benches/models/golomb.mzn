% The model of examples/golomb.cp.
include "all_different.mzn";
ann: rule;
int: n;
array[1..n] of var 0..n * n: mark;
constraint mark[1] = 0 /\ forall(i in 2..n)(mark[i - 1] < mark[i]);
constraint all_different(i in 1..n, j in i + 1..n)(mark[j] - mark[i]);
var int: cost = mark[n];
solve :: int_search(mark, rule, indomain_min) minimize cost;
output ["\(cost)"];
