"""What a club does all year, around its tournaments. Its tables are in `tournaments.models`."""
