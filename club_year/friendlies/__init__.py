"""Matches outside any tournament: friendlies, and single matches of an imported history."""
