"""What a lower app reaches by name in a higher one: hosts of tables, and a friendly's page."""

# For each value of `Table.host`, the class that stores the result: see games/online/hosts.py.
TABLE_HOSTS = {
    "friendly": "club_year.friendlies.actions.FriendlyHost",
    "tournament": "tournaments.online.host.TournamentHost",
}

# Finishes the page of a match that people played outside any tournament.
FRIENDLY_PAGE = "club_year.friendlies.pages.match_page"
