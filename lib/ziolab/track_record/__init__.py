"""Put published tests to the planner, size the error of each kind of change, and score the ranges.

`make refit` does this, and stores the sizes for the planner and the scores for the book.
"""
