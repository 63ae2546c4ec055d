"""Files of past results, read with no database for `sixtyfive rate` and a club's history."""
