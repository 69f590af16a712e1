% The model of examples/costas.cp.
include "all_different.mzn";
ann: rule;
int: n;
array[1..n] of var 1..n: dot;
constraint all_different(dot);
constraint forall(gap in 1..n - 2)(all_different(i in 1..n - gap)(dot[i + gap] - dot[i]));
solve :: int_search(dot, rule, indomain_min) satisfy;
output [];
