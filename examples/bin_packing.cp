# Packs parcels into as few crates as can be. The crates are alike, and the model need not say so.
param capacity = 100
param weight[parcels] in 1..capacity = [52, 47, 44, 41, 38, 36, 35, 33, 31, 29, 27, 24, 22, 21, 18]

var crate[parcels] in 1..parcels
helper load[parcels] in 0..capacity

bin_packing(crate, weight, load)
minimize count(held > 0 for held in load)

for c in 1..parcels {
    if load[c] > 0 { show "crate {c}: {[weight[p] for p in 1..parcels where crate[p] = c]}" }
}
