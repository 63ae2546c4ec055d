"""A tournament's stored rounds and results, read as plain values."""
