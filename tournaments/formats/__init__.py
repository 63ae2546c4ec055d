"""Tournament formats: one class each, found through `registry`. Nothing here writes.

Code elsewhere asks `tournament.rules` what a format can do, and never names one.
"""
