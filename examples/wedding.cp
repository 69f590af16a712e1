# Tables at a wedding. Keeping the peace comes first, then friendships, and then tables of even size.
enum Guest = ada, ben, cleo, dev, eli, fay, gus, hal, ivy, jo
param tables = 3
param seats = 4

let couples = [[ada, ben], [cleo, dev], [eli, fay]]
let quarrels = [[ada, cleo], [ada, eli], [cleo, eli], [gus, ben], [gus, dev], [gus, fay], [hal, ivy]]
let friends = [[ada, hal], [ada, ivy], [cleo, jo], [eli, gus], [gus, jo], [dev, ivy]]

var table[Guest] in 1..tables
def guests_at(t) = [guest for guest in Guest where table[guest] = t]

for t in 1..tables { len(guests_at(t)) <= seats }
for [a, b] in couples { table[a] = table[b] }

for [a, b] in quarrels { "keep them apart": prefer table[a] != table[b] }
maximize count(table[a] = table[b] for [a, b] in friends)
minimize max(len(guests_at(t)) for t in 1..tables)

for t in 1..tables { show "table {t}: {guests_at(t)}" }
