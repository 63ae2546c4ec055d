"""Everything that shows a tournament: pages, the wall, paper, spreadsheets and the API.

`rounds.py`, `standings.py`, `bracket.py` and `cross_table.py` prepare what the pages share.
"""
