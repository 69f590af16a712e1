# Seat guests 1 to 9 in a row, so that neighbours' numbers differ by at least 4.
# `apart` is defined in custom_constraint.rs: cargo run --example custom_constraint
var seat[9] in 1..9

all_different(seat)
for i in 1..8 { apart(seat[i], seat[i + 1], 4) }

search seat
