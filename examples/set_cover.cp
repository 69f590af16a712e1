# The cheapest villages to build fire stations in, so that every village has one within reach.
enum Village
param east[Village]
param north[Village]
param cost[Village]
param reach = 12
def near(a, b) = (east[a] - east[b])^2 + (north[a] - north[b])^2 <= reach^2

var station[Village] in bool

for a in Village { any(station[b] for b in Village where near(a, b)) }
minimize sum(cost[v] * station[v] for v in Village)

show "{[v for v in Village where station[v]]}"
