"""Score sheets: what they mean, how they are stored, and how they are put into words."""
