# Pack the most worth into a bag that holds only so much weight.
param weight[items] = [23, 31, 29, 14, 53, 38, 17, 45, 9, 27, 36, 12]
param worth[items] = [48, 57, 61, 25, 99, 80, 30, 93, 20, 49, 77, 21]
param capacity = 150

var take[items] in bool

sum(weight[i] * take[i] for i in 1..items) <= capacity
maximize sum(worth[i] * take[i] for i in 1..items)

for i in 1..items {
    if take[i] { show "item {i}: weight {weight[i]}, worth {worth[i]}" }
}
