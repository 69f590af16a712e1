# Gives each job to someone from the team that it needs, so that the busiest person has as few hours of
# them as can be. The names of the people, the teams and the jobs come from two spreadsheets.
enum Person
enum Team
enum Job
param team[Person] in Team
param needs[Job] in Team
param hours[Job] in 1..40

var doer[Job] in Person
helper load[Person] in 0..sum(hours)

bin_packing(doer, hours, load)
for job in Job { team[doer[job]] = needs[job] }
minimize max(load)

for person in Person { show "{person}: {[job for job in Job where doer[job] = person]}" }
