# A double word square: every row and every column is a word from the list, and all of them differ.
param words[count] in text
param n = 3
var square[n, n] in letters(words)

let entries = concat([square, transpose(square)])
for entry in entries { entry in words }
different_lists(entries)

draw text(square)
