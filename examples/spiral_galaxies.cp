# Spiral Galaxies: cut the grid into regions, one round each dot. A half turn about its dot leaves a region
# as it is.
#
# 0 is a dot in the middle of its cell, 1 on its right side, 2 on its lower side, and 3 at the corner
# between those.
param centres[rows, cols] in 0..3 blank -1
let cores = [rectangle(p, 1 + centres[p] div 2, 1 + centres[p] mod 2) for p in clued(centres)]
var galaxy[rows, cols] in indices(cores)

for k in indices(cores), core in [cores[k]] {
    "the dot at {core[1]} is in galaxy {k}": all(galaxy[p] = k for p in core)
    let own = mask(galaxy, k)
    "the galaxy at {core[1]} is in one piece": connected(own)
    "a half turn leaves the galaxy at {core[1]} as it is":
        all(own[p] = at(own, core[1] + core[len(core)] - p, false) for p in cells(galaxy))
    draw badge(core)
}

draw borders(galaxy)
