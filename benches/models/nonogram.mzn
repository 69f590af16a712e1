% The model of examples/nonogram.cp.
include "regular.mzn";
ann: rule;
array[int, int] of int: row_runs;  % padded with zeros
array[int, int] of int: col_runs;
array[index_set_1of2(row_runs), index_set_1of2(col_runs)] of var 1..2: cell;  % 2 is filled
% In state s, the last symbol read was pattern[s]; a gap may repeat.
predicate runs(array[int] of var int: xs, array[int] of int: lengths) =
  let {
    array[int] of int: pattern = [1] ++ [if k <= n then 2 else 1 endif | n in lengths, k in 1..n + 1 where n > 0];
    int: last = length(pattern)
  } in regular(xs, last, 2, array2d(1..last, 1..2, [
    if s < last /\ pattern[min(s + 1, last)] = v then s + 1 elseif v = 1 /\ pattern[s] = 1 then s else 0 endif
    | s in 1..last, v in 1..2]), 1, max(1, last - 1)..last);
constraint forall(r in index_set_1of2(cell))(runs(cell[r, ..], row_runs[r, ..]));
constraint forall(c in index_set_2of2(cell))(runs(cell[.., c], col_runs[c, ..]));
solve :: int_search(array1d(cell), rule, indomain_min) satisfy;
output [];
