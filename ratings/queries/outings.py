"""The rated matches of one player or team."""

from datetime import datetime
from typing import NamedTuple

from django.db.models import Q, QuerySet, Subquery

from clubs.models import Player, Team
from clubs.privacy import Names
from ratings.models import Rating, RatingChange
from ratings.queries.ranking import Named, joined

_COLUMNS = (
    "match",
    "played_at",
    "won",
    "chance",
    "gain",
    "value",
    "deviation",
    "as_ns",
    "match__forfeit",
)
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


def _stored(subject: Player | Team) -> QuerySet[Rating]:
    return Rating.objects.filter(
        Q(team=subject) if isinstance(subject, Team) else Q(player=subject)
    )


def changes_of(subject: Player | Team) -> QuerySet[RatingChange]:
    """Newest first. With a join in place of the subquery, PostgreSQL would sort them all."""
    changes = RatingChange.objects.filter(rating=Subquery(_stored(subject).values("id")))
    return changes.order_by("-played_at", "-match_id")


class Outings:
    """A career's matches, newest first, for a paginator. Its length costs no counting."""

    def __init__(self, subject: Player | Team, names: Names) -> None:
        self._subject, self._names = subject, names

    def __len__(self) -> int:
        return _stored(self._subject).values_list("matches", flat=True).first() or 0

    def __getitem__(self, part: slice) -> list[Outing]:
        sides = [f"match__{side}{column}" for side in ("ns", "ew") for column in _OF_SIDE]
        rows = list(changes_of(self._subject).values_list(*_COLUMNS, *sides)[part])
        tables = [(row[-8:-4], row[-4:]) for row in rows]
        ids = {player for table in tables for _, a, b, _ in table for player in (a, b)}
        players = Player.objects.filter(pk__in=ids)
        named = {pk: Named(pk, name) for pk, name in self._names.by_id(players).items()}
        outings = []
        for (*facts, as_ns, forfeit), table in zip((row[:-8] for row in rows), tables, strict=True):
            ns, ew = (Seated(team, [named[a], named[b]], score) for team, a, b, score in table)
            ours, theirs = (ns, ew) if as_ns else (ew, ns)
            outings.append(Outing._make([*facts, ours, theirs, bool(forfeit)]))
        return outings
