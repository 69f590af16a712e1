% The solver library for MiniZinc. `cpsolve minizinc install` writes each part to the file that its
% `%=` line names. The `cpsolve_` constraints get their meanings in `builtins.rs`.

%= redefinitions.mzn
include "nosets.mzn";

predicate cpsolve_all_different(array[int] of var int: xs);
predicate cpsolve_all_different_except(array[int] of var int: xs, int: except);
predicate cpsolve_table(array[int] of var int: xs, array[int] of int: cells);
predicate cpsolve_regular(array[int] of var int: xs, set of int: symbols, array[int] of int: next,
  int: start, array[int] of int: accepting);
predicate cpsolve_cardinality(array[int] of var int: xs, array[int] of int: values,
  array[int] of var int: counts);
predicate cpsolve_circuit(array[int] of var int: next, int: first);
predicate cpsolve_subcircuit(array[int] of var int: next, int: first);
predicate cpsolve_inverse(array[int] of var int: f, int: f_first, array[int] of var int: g, int: g_first);
predicate cpsolve_connected(array[int] of var bool: nodes, array[int] of int: ends);
predicate cpsolve_lex_less(array[int] of var int: a, array[int] of var int: b);
predicate cpsolve_lex_less_or_equal(array[int] of var int: a, array[int] of var int: b);
predicate cpsolve_cumulative(array[int] of var int: starts, array[int] of var int: lengths,
  array[int] of var int: uses, var int: capacity);
predicate cpsolve_no_overlap(array[int] of var int: starts, array[int] of var int: lengths);
predicate cpsolve_no_overlap_2d(array[int] of var int: xs, array[int] of var int: ys,
  array[int] of var int: widths, array[int] of var int: heights);

function int: cpsolve_first(set of int: indices) = if card(indices) = 0 then 1 else min(indices) endif;

% Lists of different lengths: where one starts the other, the shorter comes first.
predicate cpsolve_lex(array[int] of var int: a, array[int] of var int: b, bool: may_tie) =
  let { int: n = min(length(a), length(b));
        array[int] of var int: p = [array1d(a)[i] | i in 1..n];
        array[int] of var int: q = [array1d(b)[i] | i in 1..n] } in
  if length(a) < length(b) \/ (may_tie /\ length(a) = length(b))
  then cpsolve_lex_less_or_equal(p, q) else cpsolve_lex_less(p, q) endif;

%= redefinitions-2.0.mzn
predicate bool_clause_reif(array[int] of var bool: a, array[int] of var bool: b, var bool: holds);
predicate array_int_maximum(var int: top, array[int] of var int: xs);
predicate array_int_minimum(var int: bottom, array[int] of var int: xs);
predicate array_float_maximum(var float: top, array[int] of var float: xs);
predicate array_float_minimum(var float: bottom, array[int] of var float: xs);

%= fzn_all_different_int.mzn
predicate fzn_all_different_int(array[int] of var int: xs) = cpsolve_all_different(xs);

%= fzn_alldifferent_except_0.mzn
predicate fzn_alldifferent_except_0(array[int] of var int: xs) = cpsolve_all_different_except(xs, 0);

%= fzn_table_int.mzn
predicate fzn_table_int(array[int] of var int: xs, array[int, int] of int: rows) =
  if length(xs) > 0 then cpsolve_table(xs, array1d(rows)) endif;

%= fzn_table_bool.mzn
predicate fzn_table_bool(array[int] of var bool: xs, array[int, int] of bool: rows) =
  if length(xs) > 0 then cpsolve_table([bool2int(x) | x in xs], [bool2int(cell) | cell in rows]) endif;

%= fzn_regular.mzn
predicate fzn_regular(array[int] of var int: xs, int: states, int: symbols,
    array[int, int] of int: next, int: start, set of int: accepting) =
  cpsolve_regular(xs, 1..symbols, array1d(next), start, [state | state in accepting]);

%= fzn_regular_set.mzn
predicate fzn_regular_set(array[int] of var int: xs, int: states, set of int: symbols,
    array[int, int] of int: next, int: start, set of int: accepting) =
  cpsolve_regular(xs, symbols, array1d(next), start, [state | state in accepting]);

%= fzn_global_cardinality.mzn
predicate fzn_global_cardinality(array[int] of var int: xs, array[int] of int: values,
    array[int] of var int: counts) =
  cpsolve_cardinality(xs, values, counts);

%= fzn_global_cardinality_low_up.mzn
predicate fzn_global_cardinality_low_up(array[int] of var int: xs, array[int] of int: values,
    array[int] of int: least, array[int] of int: most) =
  cpsolve_cardinality(xs, values,
    [let { var least[i]..most[i]: count } in count | i in index_set(values)]);

%= fzn_circuit.mzn
predicate fzn_circuit(array[int] of var int: next) =
  length(next) != 1 /\ cpsolve_circuit(next, cpsolve_first(index_set(next)));

%= fzn_subcircuit.mzn
predicate fzn_subcircuit(array[int] of var int: next) =
  cpsolve_subcircuit(next, cpsolve_first(index_set(next)));

%= fzn_inverse.mzn
predicate fzn_inverse(array[int] of var int: f, array[int] of var int: g) =
  cpsolve_inverse(f, cpsolve_first(index_set(f)), g, cpsolve_first(index_set(g)));

%= fzn_connected.mzn
% Each edge becomes a node between its two ends.
predicate fzn_connected(array[int] of int: from, array[int] of int: to,
    array[int] of var bool: nodes, array[int] of var bool: edges) =
  let { int: first = cpsolve_first(index_set(nodes));
        int: shift = length(nodes) - cpsolve_first(index_set(edges)) } in
  exists(nodes) /\
  forall(e in index_set(edges))(edges[e] -> nodes[from[e]] /\ nodes[to[e]]) /\
  cpsolve_connected(array1d(nodes) ++ array1d(edges),
    [[from[e] - first, e + shift, to[e] - first, e + shift][k] | e in index_set(edges), k in 1..4]);

%= fzn_lex_less_int.mzn
predicate fzn_lex_less_int(array[int] of var int: a, array[int] of var int: b) = cpsolve_lex(a, b, false);

%= fzn_lex_lesseq_int.mzn
predicate fzn_lex_lesseq_int(array[int] of var int: a, array[int] of var int: b) = cpsolve_lex(a, b, true);

%= fzn_lex_less_bool.mzn
predicate fzn_lex_less_bool(array[int] of var bool: a, array[int] of var bool: b) =
  cpsolve_lex([bool2int(x) | x in a], [bool2int(x) | x in b], false);

%= fzn_lex_lesseq_bool.mzn
predicate fzn_lex_lesseq_bool(array[int] of var bool: a, array[int] of var bool: b) =
  cpsolve_lex([bool2int(x) | x in a], [bool2int(x) | x in b], true);

%= fzn_cumulative.mzn
predicate fzn_cumulative(array[int] of var int: starts, array[int] of var int: lengths,
    array[int] of var int: uses, var int: capacity) =
  cpsolve_cumulative(starts, lengths, uses, capacity);

%= fzn_disjunctive.mzn
predicate fzn_disjunctive(array[int] of var int: starts, array[int] of var int: lengths) =
  cpsolve_no_overlap(starts, lengths);

%= fzn_disjunctive_strict.mzn
% Here a task of length 0 may not lie inside another.
predicate fzn_disjunctive_strict(array[int] of var int: starts, array[int] of var int: lengths) =
  cpsolve_no_overlap(starts, lengths) /\
  forall(i, j in index_set(starts) where i < j /\ min(lb(lengths[i]), lb(lengths[j])) <= 0)(
    starts[i] + lengths[i] <= starts[j] \/ starts[j] + lengths[j] <= starts[i]);

%= fzn_diffn_nonstrict.mzn
predicate fzn_diffn_nonstrict(array[int] of var int: xs, array[int] of var int: ys,
    array[int] of var int: widths, array[int] of var int: heights) =
  cpsolve_no_overlap_2d(xs, ys, widths, heights);

%= fzn_diffn.mzn
% Here an empty rectangle may not lie inside another, and sizes may be negative.
predicate fzn_diffn(array[int] of var int: xs, array[int] of var int: ys,
    array[int] of var int: widths, array[int] of var int: heights) =
  let { set of int: all = index_set(xs);
        set of int: solid = {i | i in all where lb(widths[i]) > 0 /\ lb(heights[i]) > 0} } in
  cpsolve_no_overlap_2d([xs[i] | i in solid], [ys[i] | i in solid],
    [widths[i] | i in solid], [heights[i] | i in solid]) /\
  forall(i, j in all where i < j /\ not (i in solid /\ j in solid))(
    xs[i] + widths[i] <= xs[j] \/ xs[j] + widths[j] <= xs[i] \/
    ys[i] + heights[i] <= ys[j] \/ ys[j] + heights[j] <= ys[i]);
