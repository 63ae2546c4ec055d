"""Brings a pool up to date in short steps, each of which can be undone."""
