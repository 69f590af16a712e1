% The model of examples/slitherlink.cp.
include "region.mzn";
ann: rule;
array[int, int] of int: clues;
int: n = max(index_set_1of2(clues));
array[0..n + 1, 0..n + 1] of var bool: inside;
constraint forall(i in 0..n + 1, edge in {0, n + 1})(not inside[i, edge] /\ not inside[edge, i]);
constraint exists(inside);
constraint region(inside) /\ region(array2d(0..n + 1, 0..n + 1, [not cell | cell in inside]));
constraint forall(r, c in 1..n where clues[r, c] >= 0)(
  sum(a, b in 0..n + 1 where abs(a - r) + abs(b - c) = 1)(inside[r, c] xor inside[a, b]) = clues[r, c]);
solve :: bool_search(array1d(inside), rule, indomain_min) satisfy;
output [];
