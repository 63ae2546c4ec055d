"""The bots' ladder, challenges between bots, and each bot's own page."""
