# Vans leave a depot, and reach each shop while it takes deliveries. They may wait. Drive the least.
enum Place
param east[Place]
param north[Place]
param opens[Place]
param closes[Place]
param crates[Place]
param vans = 3
param capacity = 12
param unloading = 5
let depot = Place[1]
let shops = [place for place in Place where place != depot]
def drive(a, b) = abs(east[a] - east[b]) + abs(north[a] - north[b])

var first[vans], next[Place] in Place
helper arrival[shops] in 0..closes[depot]
helper delivered[shops] in 0..capacity

routes(first, next, depot)
for a in shops {
    arrival[a] in opens[a]..closes[a]
    drive(depot, a) <= arrival[a] <= closes[depot] - unloading - drive(a, depot)
    delivered[a] >= crates[a]
    for b in shops where b != a {
        next[a] = b -> arrival[b] >= arrival[a] + unloading + drive(a, b)
        next[a] = b -> delivered[b] >= delivered[a] + crates[b]
    }
}
minimize sum(drive(depot, shop) for shop in first) + sum(drive(shop, next[shop]) for shop in shops)

for van in 1..vans { show "van {van} -> {first[van]}" }
for shop in shops { show "{shop} -> {next[shop]}" }
