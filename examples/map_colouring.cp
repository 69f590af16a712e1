# Colour the map of Australia so that no two neighbours match.
enum State = WA, NT, SA, QLD, NSW, VIC, TAS
enum Colour = red, green, blue
let borders = [[WA, NT], [WA, SA], [NT, SA], [NT, QLD], [SA, QLD], [SA, NSW], [SA, VIC], [QLD, NSW], [NSW, VIC]]

var paint[State] in Colour

for [a, b] in borders { paint[a] != paint[b] }
