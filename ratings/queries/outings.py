"""The rated matches of one player or team."""

from datetime import datetime
from typing import NamedTuple

from django.db.models import Q, QuerySet, Subquery

from clubs.models import Player, Team
from clubs.privacy import Names
from games.models import Match
from ratings.models import Rating, RatingChange
from ratings.queries.bot_history import bot_history
from ratings.queries.change import Change
from ratings.queries.ranking import Named, joined

_OF_SIDE = ("", "__a", "__b", "_victory_points")


class Seated(NamedTuple):
    team: int
    players: list[Named]
    victory_points: int

    @property
    def named(self) -> Named:
        return Named(self.team, joined(self.players))


class Outing(NamedTuple):
    """A rated match, from one side."""

    match: int
    played_at: datetime
    won: bool
    chance: float
    gain: float
    rating: float
    deviation: float
    ours: Seated
    theirs: Seated
    forfeit: bool
    drawn: bool


def changes_of(subject: Player | Team, part: slice) -> list[Change]:
    """What each match did to a rating, for a part of its matches counted from the newest."""
    if _is_bot(subject):
        return bot_history(subject)[part]
    # With a join in place of the subquery, PostgreSQL would sort them all.
    changes = RatingChange.objects.filter(rating=Subquery(_stored(subject).values("id")))
    rows = changes.order_by("-played_at", "-match_id").values_list(*Change._fields)
    return [Change(*row) for row in rows[part]]


class Outings:
    """A career's matches, newest first, for a paginator. Its length is stored, not counted."""

    def __init__(self, subject: Player | Team, names: Names) -> None:
        self._subject, self._names = subject, names

    def __len__(self) -> int:
        return _stored(self._subject).values_list("matches", flat=True).first() or 0

    def __getitem__(self, part: slice) -> list[Outing]:
        changes = changes_of(self._subject, part)
        matches = Match.objects.filter(pk__in=[change.match for change in changes])
        sides = [f"{side}{column}" for side in ("ns", "ew") for column in _OF_SIDE]
        rows = list(matches.values_list("id", "forfeit", *sides, "winner"))
        forfeited = {row[0] for row in rows if row[1]}
        drawn = {row[0] for row in rows if not row[1] and not row[-1]}
        tables = {row[0]: (row[2:6], row[6:10]) for row in rows}
        ids = {player for table in tables.values() for _, a, b, _ in table for player in (a, b)}
        players = Player.objects.filter(pk__in=ids)
        named = {pk: Named(pk, name) for pk, name in self._names.by_id(players).items()}
        outings = []
        for change in changes:
            # A match that was just deleted keeps its change until the pool has caught up.
            if table := tables.get(change.match):
                ns, ew = (Seated(team, [named[a], named[b]], score) for team, a, b, score in table)
                ours, theirs = (ns, ew) if change.as_ns else (ew, ns)
                ending = change.match in forfeited, change.match in drawn
                outings.append(Outing._make([*change[:-1], ours, theirs, *ending]))
        return outings


def _stored(subject: Player | Team) -> QuerySet[Rating]:
    return Rating.objects.filter(
        Q(team=subject) if isinstance(subject, Team) else Q(player=subject)
    )


def _is_bot(subject: Player | Team) -> bool:
    return (subject.a if isinstance(subject, Team) else subject).kind == Player.Kind.BOT
