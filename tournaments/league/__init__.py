"""Matches played on their own dates: fixtures, their arrangement, and calendars."""
