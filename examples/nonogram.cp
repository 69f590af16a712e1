# Nonogram: each row and column lists the lengths of its runs of filled cells.
param row_runs
param col_runs

var filled[len(row_runs), len(col_runs)] in bool

for r in 1..len(row_runs) { "row {r} has the runs {row_runs[r]}": runs(filled[r, ..], row_runs[r]) }
for c in 1..len(col_runs) { "column {c} has the runs {col_runs[c]}": runs(filled[.., c], col_runs[c]) }

draw shade(filled), left(row_runs), above(col_runs)
