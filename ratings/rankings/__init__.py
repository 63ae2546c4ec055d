"""The published ratings as they are read: rankings, careers and chances."""
