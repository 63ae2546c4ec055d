"""Single matches: their scores, the bots and tables that play them, and their replays."""
