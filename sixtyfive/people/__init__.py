"""Changing, deleting, merging and anonymising players, which reaches into every app."""
