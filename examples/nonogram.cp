# Nonogram: each row and column lists the lengths of its runs of filled cells.
param row_runs
param col_runs

var filled[len(row_runs), len(col_runs)] in bool

for r in 1..len(row_runs) { runs(filled[r, ..], row_runs[r]) }
for c in 1..len(col_runs) { runs(filled[.., c], col_runs[c]) }

show [[if cell then "#" else "." for cell in row] for row in filled]
