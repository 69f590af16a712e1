% The model of examples/queens.cp.
include "all_different.mzn";
ann: rule;
int: n;
array[1..n] of var 1..n: queen;
constraint all_different(queen);
constraint all_different(r in 1..n)(queen[r] + r);
constraint all_different(r in 1..n)(queen[r] - r);
solve :: int_search(queen, rule, indomain_min) satisfy;
output [];
