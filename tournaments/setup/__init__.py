"""Creating a tournament, changing its options and deleting it."""
