"""The ratings of people and bots, which are derived from finished matches."""
