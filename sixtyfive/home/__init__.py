"""The home page, and the list of all tournaments."""
