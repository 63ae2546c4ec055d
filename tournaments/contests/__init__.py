"""A contest of bots: sealed submissions until a deadline, then a final that ranks them.

`format.py` plans and ranks the final, and `feature.py` attaches the rest to the core. Its one
model, `Submission`, is in `tournaments/models/`.
"""
