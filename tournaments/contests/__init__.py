"""Contests: their submissions, pages and API. `formats/contest.py` plans and ranks the final."""
