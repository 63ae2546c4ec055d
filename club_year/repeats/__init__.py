"""Running the same evening again: copies, repeats and the club's regulars."""
