"""Plumbing that every app uses. It has no models, and imports no app."""
