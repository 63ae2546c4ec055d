"""Pairing, reseating and undoing rounds, and carrying their results forward."""
