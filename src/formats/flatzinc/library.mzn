% The solver library for MiniZinc. `cpsolve minizinc install` writes each part to the file that its
% `%=` line names. The `cpsolve_` constraints get their meanings in `builtins.rs`.
%
% A file here hides the standard's file of that name. So it includes and defines all that the hidden
% file does in any MiniZinc from 2.6 on. Parameters have their names of 2.10, which finds the reified
% form of a predicate by them.
%
% From `-O3` on, MiniZinc first compiles for Gecode, whose files then hide some of these, and
% `redefinitions.mzn` among them. So each file includes the declarations that it needs. If a
% `cpsolve_` constraint reaches Gecode, MiniZinc warns, and goes on without its propagation.

%= redefinitions.mzn
include "nosets.mzn";

%= cpsolve.mzn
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
predicate cpsolve_loop(array[int] of int: ends, array[int] of var bool: used);
predicate cpsolve_forest(array[int] of int: ends, array[int] of var bool: used);
predicate cpsolve_lex_less(array[int] of var int: a, array[int] of var int: b);
predicate cpsolve_lex_less_or_equal(array[int] of var int: a, array[int] of var int: b);
predicate cpsolve_cumulative(array[int] of var int: starts, array[int] of var int: lengths,
  array[int] of var int: uses, var int: capacity);
predicate cpsolve_no_overlap(array[int] of var int: starts, array[int] of var int: lengths);
predicate cpsolve_no_overlap_2d(array[int] of var int: xs, array[int] of var int: ys,
  array[int] of var int: widths, array[int] of var int: heights);

function int: cpsolve_first(set of int: indices) = if card(indices) = 0 then 1 else min(indices) endif;

predicate cpsolve_tree(array[int] of int: from, array[int] of int: to, var int: root,
    array[int] of var bool: ns, array[int] of var bool: es) =
  let { int: first = cpsolve_first(index_set(ns)) } in
  ns[root] /\ cpsolve_joined(from, to, ns, es) /\ sum(es) = sum(ns) - 1 /\
  cpsolve_forest([[from[e], to[e]][k] - first | e in index_set(es), k in 1..2], array1d(es));

% Each edge becomes a node between its two ends.
predicate cpsolve_joined(array[int] of int: from, array[int] of int: to,
    array[int] of var bool: ns, array[int] of var bool: es) =
  let { int: first = cpsolve_first(index_set(ns));
        int: shift = length(ns) - cpsolve_first(index_set(es)) } in
  forall(e in index_set(es))(es[e] -> ns[from[e]] /\ ns[to[e]]) /\
  cpsolve_connected(array1d(ns) ++ array1d(es),
    [[from[e] - first, e + shift, to[e] - first, e + shift][k] | e in index_set(es), k in 1..4]);

% Two more nodes, 0 and 1, are joined to each other and to the path's ends, and so close a loop.
predicate cpsolve_path(array[int] of int: from, array[int] of int: to, var int: source, var int: sink,
    array[int] of var bool: ns, array[int] of var bool: es) =
  let { int: shift = 2 - cpsolve_first(index_set(ns)) } in
  forall(n in index_set(ns))(ns[n] <-> source = n \/ sink = n \/
    exists(e in index_set(es) where from[e] = n \/ to[e] = n)(es[e])) /\
  cpsolve_loop(
    [[from[e], to[e]][k] + shift | e in index_set(es), k in 1..2] ++
      [[0, n + shift, 1, n + shift][k] | n in index_set(ns), k in 1..4] ++ [0, 1],
    array1d(es) ++ [[source = n, sink = n][k] | n in index_set(ns), k in 1..2] ++ [true]);

% Lists of different lengths: where one starts the other, the shorter comes first.
predicate cpsolve_lex(array[int] of var int: a, array[int] of var int: b, bool: may_tie) =
  let { int: n = min(length(a), length(b));
        array[int] of var int: p = [array1d(a)[i] | i in 1..n];
        array[int] of var int: q = [array1d(b)[i] | i in 1..n] } in
  if length(a) < length(b) \/ (may_tie /\ length(a) = length(b))
  then cpsolve_lex_less_or_equal(p, q) else cpsolve_lex_less(p, q) endif;

% The automaton gains a state 0 that it cannot leave, and reads `holds` as a last symbol.
predicate cpsolve_regular_iff(array[int] of var int: xs, int: states, set of int: symbols,
    array[int, int] of int: next, int: start, set of int: accepting, var bool: holds) =
  let { int: below = min(symbols) - 1; int: above = max(symbols) + 1;
        int: no = above + 1; int: yes = above + 2; int: done = states + 1 } in
  % `cpsolve_regular` numbers its states from 1.
  cpsolve_regular(
    [if lb(x) >= below /\ ub(x) <= above then x else max(below, min(above, x)) endif | x in xs]
      ++ [no + holds],
    below..yes,
    [if state = done then 0
     elseif symbol >= no then (done + 1) * ((symbol = yes) = (state in accepting))
     elseif state > 0 /\ symbol in symbols then next[state, symbol] + 1
     else 1 endif | state in 0..done, symbol in below..yes],
    start + 1, [done + 1]);

% The global constraint forbids negative sizes, which the standard allows, and lets an empty rectangle
% lie inside another, which `is_strict` forbids. Rectangles that may be such are kept apart in pairs.
predicate cpsolve_diffn(array[int] of var int: x, array[int] of var int: y,
    array[int] of var int: dx, array[int] of var int: dy, bool: is_strict) =
  let { set of int: all = index_set(x);
        set of int: whole = {i | i in all where min(lb(dx[i]), lb(dy[i])) >= bool2int(is_strict)} } in
  cpsolve_no_overlap_2d([x[i] | i in whole], [y[i] | i in whole],
    [dx[i] | i in whole], [dy[i] | i in whole]) /\
  forall(i in all diff whole, j in all where j in whole \/ i < j)(
    if is_strict then false else exists(size in [dx[i], dy[i], dx[j], dy[j]])(size = 0) endif \/
    x[i] + dx[i] <= x[j] \/ x[j] + dx[j] <= x[i] \/ y[i] + dy[i] <= y[j] \/ y[j] + dy[j] <= y[i]);

%= redefinitions-2.0.mzn
predicate bool_clause_reif(array[int] of var bool: xs, array[int] of var bool: ys, var bool: b);
predicate array_int_maximum(var int: m, array[int] of var int: xs);
predicate array_int_minimum(var int: m, array[int] of var int: xs);
predicate array_float_maximum(var float: m, array[int] of var float: xs);
predicate array_float_minimum(var float: m, array[int] of var float: xs);

%= fzn_all_different_int.mzn
include "cpsolve.mzn";
predicate fzn_all_different_int(array[int] of var int: xs) = cpsolve_all_different(xs);

%= fzn_alldifferent_except.mzn
% Where several values may repeat, one stands for them all.
include "cpsolve.mzn";
include "global_cardinality_low_up.mzn";
predicate fzn_alldifferent_except(array[int] of var int: xs, set of int: except) =
  let { set of int: free = array_union([dom(x) intersect except | x in xs]) } in
  if free = {} then cpsolve_all_different(xs)
  elseif min(free) = max(free) then cpsolve_all_different_except(xs, min(free))
  else let { int: one = if min(free) > -infinity then min(free) else max(free) endif } in
    cpsolve_all_different_except([if x in free then one else x endif | x in xs], one)
  endif;

%= fzn_table_int.mzn
include "cpsolve.mzn";
predicate fzn_table_int(array[int] of var int: xs, array[int, int] of int: tuples) =
  if length(xs) > 0 then cpsolve_table(xs, array1d(tuples)) endif;

%= fzn_table_bool.mzn
include "cpsolve.mzn";
predicate fzn_table_bool(array[int] of var bool: xs, array[int, int] of bool: tuples) =
  if length(xs) > 0 then cpsolve_table([bool2int(x) | x in xs], [bool2int(cell) | cell in tuples]) endif;

%= fzn_regular.mzn
include "cpsolve.mzn";
predicate fzn_regular(array[int] of var int: xs, int: Q, int: S,
    array[int, int] of int: d, int: q0, set of int: F) =
  cpsolve_regular(xs, 1..S, array1d(d), q0, [state | state in F]);

%= fzn_regular_set.mzn
include "cpsolve.mzn";
predicate fzn_regular_set(array[int] of var int: xs, int: Q, set of int: S,
    array[int, int] of int: d, int: q0, set of int: F) =
  cpsolve_regular(xs, S, array1d(d), q0, [state | state in F]);
predicate fzn_regular(array[int] of var int: xs, int: Q, set of int: S,
    array[int, int] of int: d, int: q0, set of int: F) =
  fzn_regular_set(xs, Q, S, d, q0, F);

%= fzn_regular_reif.mzn
% Given a solver's own `regular`, the standard's reified one loses the words outside the alphabet.
include "cpsolve.mzn";
include "fzn_regular.mzn";
predicate fzn_regular_reif(array[int] of var int: xs, int: Q, int: S,
    array[int, int] of int: d, int: q0, set of int: F, var bool: b) =
  cpsolve_regular_iff(xs, Q, 1..S, d, q0, F, b);

%= fzn_regular_set_reif.mzn
include "cpsolve.mzn";
include "fzn_regular_set.mzn";
predicate fzn_regular_set_reif(array[int] of var int: xs, int: Q, set of int: S,
    array[int, int] of int: d, int: q0, set of int: F, var bool: b) =
  cpsolve_regular_iff(xs, Q, S, d, q0, F, b);
predicate fzn_regular_reif(array[int] of var int: xs, int: Q, set of int: S,
    array[int, int] of int: d, int: q0, set of int: F, var bool: b) =
  fzn_regular_set_reif(xs, Q, S, d, q0, F, b);

%= fzn_global_cardinality.mzn
% The standard limits the sum of the counts even if a value is covered, and so counted, twice.
include "cpsolve.mzn";
include "count.mzn";
predicate fzn_global_cardinality(array[int] of var int: xs, array[int] of int: cover,
    array[int] of var int: count) =
  cpsolve_cardinality(xs, cover, count) /\
  if card(array2set(cover)) < length(cover) then sum(count) <= length(xs) endif;

%= fzn_global_cardinality_low_up.mzn
include "cpsolve.mzn";
include "count_fn.mzn";
predicate fzn_global_cardinality_low_up(array[int] of var int: xs, array[int] of int: cover,
    array[int] of int: lower_bound, array[int] of int: upper_bound) =
  cpsolve_cardinality(xs, cover,
    [let { var lower_bound[i]..upper_bound[i]: times } in times | i in index_set(cover)]);

%= fzn_circuit.mzn
include "cpsolve.mzn";
include "all_different.mzn";
predicate fzn_circuit(array[int] of var int: xs) =
  length(xs) != 1 /\ cpsolve_circuit(xs, cpsolve_first(index_set(xs)));

%= fzn_subcircuit.mzn
include "cpsolve.mzn";
include "alldifferent.mzn";
predicate fzn_subcircuit(array[int] of var int: xs) = cpsolve_subcircuit(xs, cpsolve_first(index_set(xs)));

%= fzn_inverse.mzn
include "cpsolve.mzn";
predicate fzn_inverse(array[int] of var int: f, array[int] of var int: invf) =
  cpsolve_inverse(f, cpsolve_first(index_set(f)), invf, cpsolve_first(index_set(invf)));

%= fzn_connected.mzn
include "cpsolve.mzn";
include "reachable.mzn";
predicate fzn_connected(array[int] of int: from, array[int] of int: to,
    array[int] of var bool: ns, array[int] of var bool: es) =
  exists(ns) /\ cpsolve_joined(from, to, ns, es);

%= fzn_tree_int.mzn
include "cpsolve.mzn";
include "subgraph.mzn";
predicate fzn_tree(int: N, int: E, array[int] of int: from, array[int] of int: to, var int: root,
    array[int] of var bool: ns, array[int] of var bool: es) =
  cpsolve_tree(from, to, root, ns, es);

%= fzn_tree_enum.mzn
include "cpsolve.mzn";
predicate fzn_tree(array[int] of int: from, array[int] of int: to, var int: root,
    array[int] of var bool: ns, array[int] of var bool: es) =
  cpsolve_tree(from, to, root, ns, es);

%= fzn_path_int.mzn
include "cpsolve.mzn";
include "tree.mzn";
include "subgraph.mzn";
predicate fzn_path(int: N, int: E, array[int] of int: from, array[int] of int: to,
    var int: source, var int: sink, array[int] of var bool: ns, array[int] of var bool: es) =
  cpsolve_path(from, to, source, sink, ns, es);

%= fzn_path_enum.mzn
include "cpsolve.mzn";
include "tree.mzn";
include "subgraph.mzn";
predicate fzn_path(array[int] of int: from, array[int] of int: to,
    var int: source, var int: sink, array[int] of var bool: ns, array[int] of var bool: es) =
  cpsolve_path(from, to, source, sink, ns, es);

%= fzn_lex_less_int.mzn
include "cpsolve.mzn";
predicate fzn_lex_less_int(array[int] of var int: xs, array[int] of var int: ys) =
  cpsolve_lex(xs, ys, false);

%= fzn_lex_lesseq_int.mzn
include "cpsolve.mzn";
predicate fzn_lex_lesseq_int(array[int] of var int: xs, array[int] of var int: ys) =
  cpsolve_lex(xs, ys, true);

%= fzn_lex_less_bool.mzn
include "cpsolve.mzn";
predicate fzn_lex_less_bool(array[int] of var bool: xs, array[int] of var bool: ys) =
  cpsolve_lex([bool2int(x) | x in xs], [bool2int(y) | y in ys], false);

%= fzn_lex_lesseq_bool.mzn
include "cpsolve.mzn";
predicate fzn_lex_lesseq_bool(array[int] of var bool: xs, array[int] of var bool: ys) =
  cpsolve_lex([bool2int(x) | x in xs], [bool2int(y) | y in ys], true);

%= fzn_cumulative.mzn
include "cpsolve.mzn";
predicate fzn_cumulative(array[int] of var int: start, array[int] of var int: duration,
    array[int] of var int: resource, var int: capacity) =
  cpsolve_cumulative(start, duration, resource, capacity);
predicate fzn_cumulative_time(array[int] of var int: s, array[int] of var int: d,
    array[int] of var int: r, var int: b) = fzn_cumulative(s, d, r, b);
predicate fzn_cumulative_task(array[int] of var int: s, array[int] of var int: d,
    array[int] of var int: r, var int: b) = fzn_cumulative(s, d, r, b);

%= fzn_disjunctive.mzn
include "cpsolve.mzn";
predicate fzn_disjunctive(array[int] of var int: start, array[int] of var int: duration) =
  cpsolve_no_overlap(start, duration);

%= fzn_disjunctive_strict.mzn
% Here a task of length 0 may not lie inside another.
include "cpsolve.mzn";
predicate fzn_disjunctive_strict(array[int] of var int: start, array[int] of var int: duration) =
  cpsolve_no_overlap(start, duration) /\
  forall(i, j in index_set(start) where i < j /\ min(lb(duration[i]), lb(duration[j])) <= 0)(
    start[i] + duration[i] <= start[j] \/ start[j] + duration[j] <= start[i]);

%= fzn_diffn_nonstrict.mzn
include "cpsolve.mzn";
predicate fzn_diffn_nonstrict(array[int] of var int: x, array[int] of var int: y,
    array[int] of var int: dx, array[int] of var int: dy) =
  cpsolve_diffn(x, y, dx, dy, false);

%= fzn_diffn.mzn
include "cpsolve.mzn";
predicate fzn_diffn(array[int] of var int: x, array[int] of var int: y,
    array[int] of var int: dx, array[int] of var int: dy) =
  cpsolve_diffn(x, y, dx, dy, true);
