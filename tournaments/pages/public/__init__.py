"""The pages that need no account: standings, rounds, matches, the wall and paper."""
