"""What a history says of its entries beyond their results: their clubs and their authors."""

from common.names import search_key
from games.models import BotVersion
from tournaments.history.loading import History


def affiliations_of(history: History) -> dict[int, str]:
    """The affiliation of each entry that has one.

    "St-Étienne" and "st etienne" get the first spelling.
    """
    spellings: dict[str, str] = {}
    return {
        pk: spellings.setdefault(search_key(entry.affiliation), entry.affiliation)
        for pk, entry in sorted(history.entries.items())
        if entry.affiliation and search_key(entry.affiliation)
    }


def clubs_kept_apart(history: History) -> dict[int, str]:
    """The affiliations that a draw must heed: none unless the tournament asks for it."""
    return affiliations_of(history) if history.tournament.keep_apart else {}


def authors_of(history: History) -> dict[int, str]:
    """The user name behind each entry that is not the house's. Of two, the one who entered it."""
    if not history.tournament.for_bots:
        return {}
    teams = {pk: entry.team for pk, entry in history.entries.items() if entry.team}
    players = {player for team in teams.values() for player in (team.a_id, team.b_id)}
    versions = BotVersion.objects.filter(player__in=players, bot__owner__isnull=False)
    rows = versions.values_list("player", "bot__owner", "bot__owner__username")
    owners = {player: (owner, name) for player, owner, name in rows}
    authors = {}
    for pk, team in teams.items():
        names = dict(owners[player] for player in (team.a_id, team.b_id) if player in owners)
        if names:
            entered_by = history.entries[pk].registered_by_id or 0
            authors[pk] = names.get(entered_by) or next(iter(names.values()))
    return authors
