"""Replaying a finished match, and expert's review of it."""
