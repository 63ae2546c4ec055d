"""Who plays in a tournament: entering, changing an entry, withdrawing and coming back."""
