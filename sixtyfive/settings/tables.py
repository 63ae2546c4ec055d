"""Online tables."""

# For each value of `Table.host`, the class that stores the result: see games/online/hosts.py.
TABLE_HOSTS = {
    "friendly": "tournaments.friendlies.online.FriendlyHost",
    "tournament": "tournaments.online.host.TournamentHost",
}
