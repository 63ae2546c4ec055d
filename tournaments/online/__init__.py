"""Tournaments that people play at the site's own tables."""
