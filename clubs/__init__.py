"""Accounts, and clubs with their members and players."""
