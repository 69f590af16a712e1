# Knights always tell the truth and knaves always lie. Who is which?
enum Person = ann, bob, cat, dan
var knight[Person] in bool

def says(who, claim) = knight[who] <-> claim

says(ann, not any(knight))              # "We are all knaves."
says(bob, count(knight) = 2)            # "Two of us are knights."
says(cat, knight[bob] -> knight[ann])   # "If Bob is a knight, so is Ann."
says(dan, knight[cat] xor knight[bob])  # "Cat and Bob are of different kinds."

for who in Person { show "{who} is a {if knight[who] then "knight" else "knave"}" }
