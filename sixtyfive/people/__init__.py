"""Merging and anonymising players, which reaches into every app."""
