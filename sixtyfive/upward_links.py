"""The addresses that each app links to, though a higher app owns them.

Imports point down the layers, but a link can point up: a club's page lists tournaments, so
`tournaments` owns it, and `clubs` sends people there. Renaming one of these addresses breaks the
app that is named here. A test fails on an upward link that is not listed.
"""

UPWARD_LINKS = {
    "clubs": {
        "club",
        "club-audit",
        "club-delete",
        "club-merges",
        "club-ratings",
        "friendly-list",
        "history-import",
        "member",
        "player",
        "player-edit",
        "site-audit",
    },
    "games": {
        "api-match-record",
        "api-tournament-events",
        "bot",
        "bot-list",
        "club",
        "ladder",
        "match",
        "match-review",
        "match-score",
        "team",
    },
    "ratings": {
        "club",
        "player",
        "team",
    },
    "tournaments": {
        "club-audit",
        "mail-stop",
        "player",
        "player-edit",
        "player-merge-into",
        "team",
    },
}
