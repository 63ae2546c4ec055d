"""Tournament formats: one class each, found through `registry`. Nothing here writes.

Code elsewhere calls the methods of `tournament.rules`, and never names a format.
"""
