"""Uploaded and house bots: who may use them, their queue, and playing their matches."""
