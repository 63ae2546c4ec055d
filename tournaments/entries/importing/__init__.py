"""Entries from a file or pasted text.

`columns`, `headings` and `no_header` guess a list's layout, `parsing` reads it by any layout, and
`actions` matches its names to the club's players and enters them.
"""
