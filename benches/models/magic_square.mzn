% The model of examples/magic_square.cp.
include "all_different.mzn";
ann: rule;
int: n;
int: total = n * (n * n + 1) div 2;
array[1..n, 1..n] of var 1..n * n: square;
constraint all_different(square);
constraint forall(i in 1..n)(sum(square[i, ..]) = total /\ sum(square[.., i]) = total);
constraint sum(i in 1..n)(square[i, i]) = total /\ sum(i in 1..n)(square[i, n + 1 - i]) = total;
solve :: int_search(array1d(square), rule, indomain_min) satisfy;
output [];
