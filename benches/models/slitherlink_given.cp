# Slitherlink with its counts as variables that `given` fixes, which is what `generate` needs in 579e4de.
param clues[10, 10] blank -1
var inside[0..11, 0..11] in bool  # with a margin all round
var counts[10, 10] in 0..4

not any(inside[0, ..], inside[11, ..], inside[.., 0], inside[.., 11])
any(inside)
connected(inside)
connected([[not cell for cell in row] for row in inside])

given(counts, clues, -1)
for r in 1..10, c in 1..10 {
    count(inside[r, c] xor other for other in neighbours(inside, r, c)) = counts[r, c]
}
