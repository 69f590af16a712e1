# A week's roster for five nurses, with as few wishes refused as possible.
enum Nurse = ada, ben, cleo, dev, eli
enum Day = mon, tue, wed, thu, fri, sat, sun
enum Shift = early, late, night, off

let wants_off = [
    [ada, sat], [ada, sun], [ben, sat], [ben, sun], [cleo, mon], [cleo, sat],
    [dev, wed], [dev, thu], [dev, sun], [eli, mon], [eli, tue], [eli, wed],
]

var shift[Nurse, Day] in Shift

# Each day: one or two on the early shift, and one on each of the others.
for day in Day {
    helper on_early in 1..2
    cardinality(shift[.., day], [early, late, night], [on_early, 1, 1])
}

# A night is followed by one more night at most, and then by a day off.
# The states are 1 (rested), 2 (after one night) and 3 (after two).
let moves = [[1, early, 1], [1, late, 1], [1, off, 1], [1, night, 2], [2, night, 3], [2, off, 1], [3, off, 1]]
for nurse in Nurse {
    regular(shift[nurse], moves, 1, 1..3)
    count(s != off for s in shift[nurse]) = 5
}

minimize count(shift[nurse, day] != off for [nurse, day] in wants_off)
