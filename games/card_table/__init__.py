"""What the card table on a page is drawn from, for a replay and for a practice game."""
