% The model of examples/killer_sudoku.cp.
include "all_different.mzn";
ann: rule;
int: n = 9;
array[1..n, 1..n] of int: cage;
array[int] of int: total;
array[1..n, 1..n] of var 1..n: grid;
constraint forall(i in 1..n)(all_different(grid[i, ..]) /\ all_different(grid[.., i]));
constraint forall(r, c in {1, 4, 7})(all_different(grid[r..r + 2, c..c + 2]));
constraint forall(k in index_set(total))(
  let { array[int] of var int: cells = [grid[r, c] | r, c in 1..n where cage[r, c] = k] } in
  all_different(cells) /\ sum(cells) = total[k]);
solve :: int_search(array1d(grid), rule, indomain_min) satisfy;
output [];
