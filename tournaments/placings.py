"""The final places of finished tournaments, for the pages and routes that list many at once.

They are worked out from the results like any standings, and remembered for each revision.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache
from typing import Any

from django.core.cache import cache as remembered
from django.db.models import Case, F, Q, QuerySet, When

from clubs.access import Viewer
from clubs.models import Club, Player, Team
from clubs.privacy import Names, names_for
from common.prepared import prepared
from common.queries_made import vouched_for
from tournaments.history.loading import History
from tournaments.models import Entry, Place, Tournament
from tournaments.standings import overall_standings

# How many histories are in memory together.
_AT_ONCE = 50
MOST_WINNERS_NAMED = 3


@dataclass(frozen=True)
class Places:
    """The rank of each entry that took part, best first, and the number of rows that there are."""

    ranks: Mapping[int, int]
    of: int

    @property
    def winners(self) -> list[int]:
        return [entry for entry, rank in self.ranks.items() if rank == 1]


NO_PLACES = Places({}, 0)


def places_in(history: History) -> Places:
    """A tournament's final places. It has none until it is finished."""
    if not history.tournament.is_finished:
        return NO_PLACES
    rows = overall_standings(history)
    return Places({row.entry: row.rank for row in rows if row.has_taken_part}, len(rows))


def final_places(tournaments: Sequence[Tournament]) -> dict[int, Places]:
    """`places_in` each of these tournaments, by its id."""
    finished = {_key(one): one for one in tournaments if one.is_finished}
    places = dict.fromkeys((tournament.pk for tournament in tournaments), NO_PLACES)
    known = remembered.get_many(finished)
    places |= {finished[key].pk: own for key, own in known.items()}
    missing = [tournament for key, tournament in finished.items() if key not in known]
    with vouched_for():
        for start in range(0, len(missing), _AT_ONCE):
            for history in History.of_many(missing[start : start + _AT_ONCE]):
                places[history.tournament.pk] = own = places_in(history)
                remembered.set(_key(history.tournament), own, timeout=None)
    return places


def _key(tournament: Tournament) -> str:
    return f"places:{tournament.pk}:{tournament.revision}:{tournament.changed_at.timestamp()}"


def former_players(history: History) -> dict[int, list[Player]]:
    """By entry, those who have played for it and are not in it now: the replaced, and reserves."""
    if history.tournament.for_bots or not history.rounds:
        return {}
    rows = _taken_by_others(history.tournament.pk)
    if not rows:
        return {}
    teams = Team.objects.in_bulk({team for _entry, player, team in rows if not player})
    ids: dict[int, set[int]] = defaultdict(set)
    for entry, player, team in rows:
        ids[entry] |= {player} if player else {teams[team].a_id, teams[team].b_id}
    players = Player.objects.in_bulk({pk for own in ids.values() for pk in own})
    return {
        pk: [players[one] for one in sorted(ids[pk]) if players[one] not in entry.players]
        for pk, entry in history.entries.items()
        if pk in ids
    }


@prepared
def _taken_by_others(tournament: int) -> QuerySet[Any, tuple[int, int | None, int]]:
    places = _seats_taken().filter(round__tournament=tournament)
    others = places.filter(Q(player__isnull=False) | Q(sat__gt=F("own")) | Q(sat__lt=F("own")))
    return others.values_list("entry", "player", "sat")


def _seats_taken() -> QuerySet[Any]:
    """The places in which a match was played, with the team that `sat` and the entry's `own`."""
    match = "pairing__legs__match"
    played = Place.objects.filter(**{f"{match}__status": "finished", f"{match}__forfeit": ""})
    sides = {"ns": F(f"{match}__ns"), "ew": F(f"{match}__ew"), "own": F("entry__team")}
    return played.annotate(**sides).annotate(sat=Case(When(side="NS", then="ns"), default="ew"))


@dataclass(frozen=True)
class Placing:
    """Where a player or a pair finished in one tournament."""

    tournament: Tournament
    entry: int
    rank: int
    of: int

    @property
    def held_at(self) -> datetime:
        return self.tournament.starts_at or self.tournament.created_at


def teams_of(subject: Player | Team) -> QuerySet[Team]:
    """The teams that a player is in, or that are the same pair, in any club of their federation."""
    if isinstance(subject, Player):
        return Team.with_any_of(_selves(subject))
    return _teams_between(_selves(subject.a), _selves(subject.b))


def _teams_between(a: list[int], b: list[int]) -> QuerySet[Team]:
    return Team.objects.filter(Q(a__in=a, b__in=b) | Q(a__in=b, b__in=a))


def _selves(player: Player) -> list[int]:
    return [pk for (pk,) in _players_of(player.person_id)]


@prepared
def _players_of(person: int) -> QuerySet[Player, tuple[int]]:
    return Player.objects.filter(Q(pk=person) | Q(home=person)).values_list("pk")


@prepared
def _entries_played_for(selves: list[int]) -> QuerySet[Entry]:
    """A person's own entries, and those for which they have sat down as a reserve or before."""
    teams, seats = Team.with_any_of(selves), _seats_taken().order_by()
    for_a_team = seats.filter(own__isnull=False).values_list("entry")
    entries = Entry.objects.values_list("pk")
    ids = entries.filter(team__in=teams).union(
        entries.filter(player__in=selves),
        seats.filter(player__in=selves).values_list("entry"),
        for_a_team.filter(side="NS", ns__in=teams),
        for_a_team.filter(side="EW", ew__in=teams),
    )
    return _with_tournaments(Entry.objects.filter(pk__in=ids))


@prepared
def _entries_of_a_bot(player: int) -> QuerySet[Entry]:
    return _with_tournaments(Entry.objects.filter(team__in=Team.with_any_of([player])))


@prepared
def _entries_of_a_pair(a: list[int], b: list[int]) -> QuerySet[Entry]:
    return _with_tournaments(Entry.objects.filter(team__in=_teams_between(a, b)))


def _with_tournaments(entries: QuerySet[Entry]) -> QuerySet[Entry]:
    """With no more of each tournament than a placing needs."""
    fields = "name", "status", "starts_at", "created_at", "revision", "changed_at"
    entries = entries.select_related("tournament").order_by("pk")
    return entries.only(*(f"tournament__{name}" for name in fields))


def placings_of(subject: Player | Team) -> list[Placing]:
    """The final places of a player or a pair, latest first.

    As in a season, a player shares the place of any entry that they have played for.
    """
    if isinstance(subject, Team):
        entries = _entries_of_a_pair(_selves(subject.a), _selves(subject.b))
    elif subject.club_id:
        entries = _entries_played_for(_selves(subject))
    else:
        entries = _entries_of_a_bot(subject.pk)
    places = final_places([entry.tournament for entry in entries])
    best: dict[int, Placing] = {}
    for entry in entries:
        ranks, of = places[entry.tournament_id].ranks, places[entry.tournament_id].of
        # A bot can have several entries in one tournament.
        known = best.get(entry.tournament_id)
        if entry.pk in ranks and (known is None or ranks[entry.pk] < known.rank):
            best[entry.tournament_id] = Placing(entry.tournament, entry.pk, ranks[entry.pk], of)
    return sorted(best.values(), key=lambda one: (one.held_at, one.tournament.pk), reverse=True)


@dataclass(frozen=True)
class Listed:
    """A tournament in a list, with its first winners as the viewer may see them."""

    tournament: Tournament
    winners: list[tuple[Entry, str]]
    more_winners: int

    @property
    def stamp(self) -> Hashable:
        """It changes with anything that a list shows of the tournament."""
        one, winners = self.tournament, [(entry.pk, name) for entry, name in self.winners]
        facts = one.name, one.status, one.starts_at, getattr(one, "entry_count", 0), one.club.name
        return one.version, *facts, *winners, self.more_winners


@prepared
def _entries(ids: list[int]) -> QuerySet[Entry]:
    """With no more than their labels need."""
    of_a_player = "kind", "name", "anonymised", "club"
    fields = (f"{who}__{name}" for who in ("team__a", "team__b", "player") for name in of_a_player)
    return Entry.objects.with_players().filter(pk__in=ids).only("name", "namesake", *fields)


def with_winners(tournaments: Iterable[Tournament], names: Callable[[Club], Names]) -> list[Listed]:
    """Name the winners of tournaments that were read with their clubs."""
    tournaments, names = list(tournaments), cache(names)
    winners = {pk: places.winners for pk, places in final_places(tournaments).items()}
    wanted = [pk for own in winners.values() for pk in own[:MOST_WINNERS_NAMED]]
    entries = {entry.pk: entry for entry in _entries(wanted)} if wanted else {}
    listed = []
    for tournament in tournaments:
        own = [entries[pk] for pk in winners[tournament.pk] if pk in entries]
        named = [(entry, entry.label(names(tournament.club))) for entry in own]
        listed.append(Listed(tournament, named, len(winners[tournament.pk]) - len(own)))
    return listed


def names_on_an_indexed_page(viewer: Viewer, club: Club) -> Names:
    """The names for a page that search engines may always list: at most initials, by default."""
    names = names_for(viewer, club)
    if viewer.is_authenticated or club.indexable or names.display != Club.NameDisplay.FULL:
        return names
    return replace(names, display=Club.NameDisplay.INITIALS)
