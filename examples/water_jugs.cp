# Measure 4 litres with a 5-litre jug and a 3-litre one. Each step fills a jug, empties it, or pours one
# into the other. `--least steps=0..` finds the shortest plan.
param steps = 6
param goal = 4
enum Jug = big, small
param size[Jug] = [5, 3]

var litres[0..steps, Jug] in 0..max(size)

def fill(before, after, jug, other) = after[jug] = size[jug] and after[other] = before[other]
def empty(before, after, jug, other) = after[jug] = 0 and after[other] = before[other]
def pour(before, after, jug, other) =
    after[other] = min(size[other], sum(before)) and sum(after) = sum(before)

litres[0] = [0, 0]
goal in litres[steps]
for [before, after] in windows(litres, 2) {
    any(
        fill(before, after, a, b) or empty(before, after, a, b) or pour(before, after, a, b)
        for a in Jug, b in Jug where a != b
    )
}

for t in 0..steps { show "step {t}: {litres[t, big]} in the big jug, {litres[t, small]} in the small" }
