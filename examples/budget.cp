# Food for a party: feed as many as the money allows, then spend least, and then offer the most dishes.
enum Dish = pizza, salad, wraps, soup, cake
param price[Dish] = [8.95, 4.50, 6.25, 3.00, 12.40]
param portions[Dish] = [6, 3, 4, 2, 8]
param budget = 60.00

var order[Dish] in 0..4
let cost = sum(price[dish] * order[dish] for dish in Dish)

cost <= budget
"there is cake": order[cake] >= 1

maximize sum(portions[dish] * order[dish] for dish in Dish)
minimize cost
maximize count(order[dish] > 0 for dish in Dish)

for dish in Dish where order[dish] > 0 { show "{order[dish]} × {dish}: {price[dish] * order[dish]}" }
show "left over: {budget - cost}"
