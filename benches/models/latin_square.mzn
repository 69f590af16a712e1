% The model of examples/latin_square.cp.
include "all_different.mzn";
ann: rule;
int: n;
array[1..n, 1..n] of var 1..n: grid;
constraint forall(i in 1..n)(all_different(grid[i, ..]) /\ all_different(grid[.., i]));
solve :: int_search(array1d(grid), rule, indomain_min) satisfy;
output [];
