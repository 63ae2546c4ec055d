"""Signing up, logging in, and looking after an account."""
