# abc + def = ghj, using each of the digits 1 to 9 once.
param both_orders = false  # count abc + def and def + abc as two

var a, b, c, d, e, f, g, h, j in 1..9

all_different(a, b, c, d, e, f, g, h, j)
number(a, b, c) + number(d, e, f) = number(g, h, j)

if not both_orders {
    a < d
}

show "{a}{b}{c} + {d}{e}{f} = {g}{h}{j}"
