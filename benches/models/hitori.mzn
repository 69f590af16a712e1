% The model of examples/hitori.cp.
include "region.mzn";
ann: rule;
array[int, int] of int: board;
set of int: N = index_set_1of2(board);
array[N, N] of var bool: shaded;
constraint forall(i, a, b in N where a < b)(
  (board[i, a] = board[i, b] -> shaded[i, a] \/ shaded[i, b]) /\ (board[a, i] = board[b, i] -> shaded[a, i] \/ shaded[b, i]));
constraint forall(i, a in N where a > 1)(not (shaded[i, a - 1] /\ shaded[i, a]) /\ not (shaded[a - 1, i] /\ shaded[a, i]));
constraint region(array2d(N, N, [not cell | cell in shaded]));
solve :: bool_search(array1d(shaded), rule, indomain_min) satisfy;
output [];
