% The model of examples/send_more_money.cp.
include "all_different.mzn";
ann: rule;
var 0..9: S; var 0..9: E; var 0..9: N; var 0..9: D; var 0..9: M; var 0..9: O; var 0..9: R; var 0..9: Y;
constraint all_different([S, E, N, D, M, O, R, Y]) /\ S != 0 /\ M != 0;
constraint 1000 * (S + M) + 100 * (E + O) + 10 * (N + R) + D + E = 10000 * M + 1000 * O + 100 * N + 10 * E + Y;
solve :: int_search([S, E, N, D, M, O, R, Y], rule, indomain_min) satisfy;
output [];
