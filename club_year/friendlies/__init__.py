"""Matches outside any tournament: friendlies, and single matches of an imported history.

A friendly is reported and confirmed by the same steps as a tournament's match, which are in
`tournaments.results.actions`. Only what is stored lies elsewhere: `Friendly` in
`tournaments.models`, and the club's setting, `Club.friendlies`.
"""
