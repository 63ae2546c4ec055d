"""Who wrote each entry of a bot tournament."""

from games.models import BotVersion
from tournaments.history.loading import History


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
