var x, y in 1..3
x < y
x != 2
y < x
