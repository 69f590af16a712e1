% The model of examples/langford.cp.
include "all_different.mzn";
ann: rule;
int: n;
array[1..n] of var 1..2 * n: first;
constraint forall(k in 1..n)(first[k] + k + 1 <= 2 * n);
constraint all_different(first ++ [first[k] + k + 1 | k in 1..n]);
solve :: int_search(first, rule, indomain_min) satisfy;
output [];
