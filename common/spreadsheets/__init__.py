"""Spreadsheets as people save them, read and written. Nothing here needs Django or a database."""
