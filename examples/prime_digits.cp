# The largest prime that stays prime as its last digits are taken off, one by one.
var n in 1..10^9

for k in 1..len(digits(n)) { is_prime(number(digits(n)[1..k])) }
maximize n

for k in 1..len(digits(n)) { show "{number(digits(n)[1..k])}" }
