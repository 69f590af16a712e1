# Yin-Yang: put a black or a white circle in every cell. The circles of each colour hang together, and no
# 2×2 block is of one colour.
param clues[rows, cols] in {"w", "b"}
var black[rows, cols] in bool

for p in clued(clues, "b") { black[p] }
for p in clued(clues, "w") { not black[p] }
"the black circles hang together": connected(black)
"the white circles hang together": connected(not black)
"no 2×2 block is all black": no_pools(black)
"no 2×2 block is all white": no_pools(not black)

draw circle(black, "black"), circle(not black)
