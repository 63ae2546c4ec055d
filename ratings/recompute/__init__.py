"""Brings ratings up to date: a club's in short steps that can be undone, the bots' at once."""
