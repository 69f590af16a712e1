var x[3] in 1..3
all_different(x)
x[1] < x[2] or x[x[3]] = 2
show "{x}"
