# Each job's steps run in order, and a machine does one step at a time.
param machine[jobs, steps]
param length[jobs, steps]
let horizon = sum(length)

var start[jobs, steps] in 0..horizon

for j in 1..jobs, s in 1..steps - 1 { start[j, s] + length[j, s] <= start[j, s + 1] }
for m in {m for m in flatten(machine)} {
    let here = [[j, s] for j in 1..jobs, s in 1..steps where machine[j, s] = m]
    no_overlap([start[j, s] for [j, s] in here], [length[j, s] for [j, s] in here])
}

minimize max(start[j, steps] + length[j, steps] for j in 1..jobs)
