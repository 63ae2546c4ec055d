"""The standing competition between bots, each its own partner, and the bots' own pages."""
