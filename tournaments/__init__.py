"""Tournaments of every format: one folder for each feature, and what they share beside them."""
