"""Date formats that replace Django's own, by language."""
