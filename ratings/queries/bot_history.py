"""What each match did to the rating of a bot version or of a team of bots.

Nothing is stored for this. It is worked out from the published ratings when it is first asked for.
"""

from functools import lru_cache
from math import sqrt

from django.db.models import Q

from clubs.models import Player, Team
from games.models import BotVersion
from ratings.algorithms import CENTRE, Side
from ratings.algorithms.estimate import Estimate
from ratings.algorithms.trail import trail
from ratings.models import Pool, Rating
from ratings.queries.change import Change
from ratings.recompute.bot_results import COLUMNS, as_played, rated_bot_matches


def bot_history(subject: Player | Team) -> list[Change]:
    """The subject's rated matches, newest first."""
    pool = Pool.objects.filter(club=None).values_list("id", "edition").first()
    if pool is None:
        return []
    return _history(
        (subject.a_id, subject.b_id) if isinstance(subject, Team) else subject.pk, *pool
    )


@lru_cache(maxsize=8)
def _history(subject: int | Side, pool: int, _edition: str) -> list[Change]:
    """Work out what each match did to the subject's rating.

    `_edition` changes with each fit, and so expires the cached answer.
    """
    is_player = isinstance(subject, int)
    a, b = side = (subject, subject) if isinstance(subject, int) else subject
    players, teams = _published(pool)
    own = players.get(a) if is_player else teams.get(side)
    if own is None:
        return []
    means = {
        (x, y): (players[x].mean + players[y].mean) / 2 + t.mean for (x, y), t in teams.items()
    }
    final = Estimate(
        players[a].mean if a == b else means[side], sqrt((players[a] if a == b else own).variance)
    )

    whose = Team.with_player(a) if is_player else Team.objects.filter(a=a, b=b)
    ids = list(whose.values_list("id", flat=True))
    stored = rated_bot_matches().filter(Q(ns__in=ids) | Q(ew__in=ids))
    rows = stored.values_list("id", "played_at", *COLUMNS)[: own.matches]
    # A match that was added since the last fit may have a side that the fit has not rated.
    known = [row for row in rows if row[2:4] in means and row[4:6] in means]
    matches = as_played(row[2:] for row in known)
    start = (_start(a, players) + _start(b, players)) / 2

    changes = []
    stages = trail(subject, matches, means, start, final)
    for row, match, (chance, before, after) in zip(known, matches, stages, strict=True):
        winners = match.first if match.won else match.second
        won = a in winners if is_player else side == winners
        as_ns = won == match.won
        chance = chance if as_ns else 1 - chance
        changes.append(Change(row[0], row[1], won, chance, after.mean - before, *after, as_ns))
    return changes[::-1]


def _published(pool: int) -> tuple[dict[int, Rating], dict[Side, Rating]]:
    """The pool's rows, read in one query so that they all come from the same fit."""
    fields = "player", "mean", "variance", "matches", "lead_over", "team__a", "team__b"
    rows = Rating.objects.filter(pool=pool, matches__gt=0).select_related("team").only(*fields)
    players = {row.player_id: row for row in rows if row.player_id}
    return players, {(row.team.a_id, row.team.b_id): row for row in rows if row.team}


def _start(player: int, players: dict[int, Rating]) -> float:
    """A version's rating before its first match: that of the previous rated version, or 1500."""
    earlier = BotVersion.objects.filter(bot__versions__player=player)
    earlier = earlier.filter(number=players[player].lead_over or 0)
    previous = players.get(earlier.values_list("player", flat=True).first() or 0)
    return previous.mean if previous else CENTRE
