"""What the imports of entries and of results share: opening a list, its page and its API."""
