# SEND + MORE = MONEY. Each letter is a different digit, and no word starts with zero.
var S, E, N, D, M, O, R, Y in 0..9

all_different(S, E, N, D, M, O, R, Y)
S != 0
M != 0

let send = number(S, E, N, D)
let more = number(M, O, R, E)
let money = number(M, O, N, E, Y)
send + more = money

show "{send} + {more} = {money}"
