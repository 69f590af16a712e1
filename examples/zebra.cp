# The zebra puzzle: five houses in a row. Each variable is the number of a house.
def next_to(a, b) = abs(a - b) = 1

var red, green, ivory, yellow, blue in 1..5
var english, spaniard, ukrainian, norwegian, japanese in 1..5
var dog, snails, fox, horse, zebra in 1..5
var coffee, tea, milk, juice, water in 1..5
var chess, tennis, golf, rowing, judo in 1..5

all_different(red, green, ivory, yellow, blue)
all_different(english, spaniard, ukrainian, norwegian, japanese)
all_different(dog, snails, fox, horse, zebra)
all_different(coffee, tea, milk, juice, water)
all_different(chess, tennis, golf, rowing, judo)

english = red; spaniard = dog; coffee = green; ukrainian = tea
green = ivory + 1
chess = snails; tennis = yellow; rowing = juice; japanese = judo
milk = 3; norwegian = 1
next_to(golf, fox); next_to(tennis, horse); next_to(norwegian, blue)

show "The zebra lives in house {zebra}, and water is drunk in house {water}."
