# Three days at a school with two classes, and one teacher for each subject.
enum Class = juniors, seniors
enum Day = mon, tue, wed
enum Subject = maths, english, science, art, sport
param periods = 3
param lessons[Subject] = [3, 2, 2, 1, 1]

var lesson[Class, Day, periods] in Subject

for class in Class { cardinality(lesson[class], Subject, lessons) }
"a teacher is in one room at a time": for day in Day, period in 1..periods {
    all_different(lesson[.., day, period])
}

for class in Class, day in Day {
    "no subject twice in a day": prefer all_different(lesson[class, day]) weight 5
    "maths comes first": prefer lesson[class, day, 1] = maths
    "sport ends the day": prefer sport not in lesson[class, day, 1..periods - 1] weight 2
}
"the science teacher is free on Wednesday": prefer science not in flatten(lesson[.., wed, ..]) weight 3

for class in Class, day in Day { show "{class}, {day}: {lesson[class, day]}" }
