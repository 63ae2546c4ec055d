"""The rating model: plain values in, plain values out. docs/ratings.md explains it."""
