% The model of examples/job_shop.cp.
include "disjunctive_strict.mzn";
ann: rule;
array[int, int] of int: machine;
array[int, int] of int: length;
set of int: Job = index_set_1of2(machine);
set of int: Step = index_set_2of2(machine);
array[Job, Step] of var 0..sum(length): start;
constraint forall(j in Job, s in Step where s > 1)(start[j, s - 1] + length[j, s - 1] <= start[j, s]);
constraint forall(m in 1..max(machine))(disjunctive_strict(
  [start[j, s] | j in Job, s in Step where machine[j, s] = m],
  [length[j, s] | j in Job, s in Step where machine[j, s] = m]));
var int: cost = max(j in Job)(start[j, max(Step)] + length[j, max(Step)]);
solve :: int_search(array1d(start), rule, indomain_min) minimize cost;
output ["\(cost)"];
