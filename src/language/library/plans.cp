# Schedules and routes.

# Only the tasks whose condition in `present` holds take part.
def no_overlap(starts, lengths, present) = no_overlap(_present(starts, present), _present(lengths, present))

def cumulative(starts, lengths, uses, capacity, present) = cumulative(
    _present(starts, present), _present(lengths, present), _present(uses, present), capacity
)

def _present(tasks, present) = [task for [task, is_there] in zip(flatten(tasks), flatten(present)) where is_there]

# Each van leaves the depot for `first[van]`, and follows `next` back to it. Every other index of `next`
# is visited once. It is one tour, through the stops and a copy of the depot for each van.
def routes(first, next, depot) {
    assert(len(first) > 0, "there must be at least one van")
    let stops = [stop for stop in indices(next) where stop != depot]
    let places = concat([stops, [depot for _ in first]])
    let leaving = concat([next[stops], first])
    helper link[len(places)] in indices(places)
    circuit(link)
    for k in indices(places) { table([link[k], leaving[k]], zip(indices(places), places)) }
    if depot in indices(next) { next[depot] = depot }
}
