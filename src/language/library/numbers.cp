# Whole numbers.

def shift_left(x, places) = x * 2^places

def shift_right(x, places) = x div 2^places
