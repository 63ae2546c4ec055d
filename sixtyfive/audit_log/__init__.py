"""The audit log in plain words."""
