% The model of examples/sudoku.cp.
include "all_different.mzn";
ann: rule;
int: n = 9;
array[1..n, 1..n] of int: clues;
array[1..n, 1..n] of var 1..n: grid;
constraint forall(i in 1..n)(all_different(grid[i, ..]) /\ all_different(grid[.., i]));
constraint forall(r, c in {1, 4, 7})(all_different(grid[r..r + 2, c..c + 2]));
constraint forall(r, c in 1..n where clues[r, c] > 0)(grid[r, c] = clues[r, c]);
solve :: int_search(array1d(grid), rule, indomain_min) satisfy;
output [];
