"""What importing a file of past results would do to a club."""

import hashlib
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from clubs.models import Club, Player
from common.errors import Invalid
from common.names import MAX_NAME_LENGTH, NearNames, name_key
from common.spreadsheets import SpreadsheetError, gettext_noop, read_rows
from games.models import Kind, Match
from ratings.importing import AmbiguousDates, Played, Results, read_results

MAX_RESULTS = 30_000
MAX_SCORE = 9999

# A match's day, and each side's players and score, whichever way round it was written.
Mark = tuple[date, frozenset[tuple[frozenset[int], float]]]


@dataclass(frozen=True)
class Plan:
    players: list[Player]
    """For each of the file's names. Those that are new to the club are unsaved."""
    new_players: list[Player]
    matches: list[Played]
    skipped: int
    """How many of the file's matches the club already has."""
    digest: str

    def near_names(self, club: Club) -> list[tuple[str, list[str]]]:
        """Each new name that may be a slip for another, of the club or of the file."""
        new = [player.name for player in self.new_players]
        known = club.players.filter(merged_into=None, anonymised=False).values_list(
            "name", flat=True
        )
        index = NearNames([*known, *new])
        return [(name, near) for name in new if (near := index.near(name))]


def read_history(data: bytes, date_order: str | None) -> Results:
    try:
        return read_results(read_rows(data, max_rows=MAX_RESULTS), date_order, MAX_RESULTS)
    except AmbiguousDates as error:
        raise Invalid("date_order", error.worded(_)) from None
    except SpreadsheetError as error:
        raise Invalid("file", error.worded(_)) from None


def plan_import(club: Club, results: Results) -> Plan:
    keys = [name_key(name) for name in results.names]
    rows = (
        f"{m.date} {[keys[n] for n in m.a + m.b]} {m.score_a} {m.score_b}" for m in results.matches
    )
    digest = hashlib.sha256("\n".join(sorted(rows)).encode()).hexdigest()
    # Known by its content, the same file adds nothing even after its players have been renamed.
    if club.history_imports.filter(digest=digest).exists():
        return Plan([], [], [], len(results.matches), digest)

    known = _players_by_key(club)
    found = [
        known.get(key) or [Player(club=club, name=name, key=key)]
        for key, name in zip(keys, results.names, strict=True)
    ]
    players = [candidates[0] for candidates in found]
    ids = [player.pk or -1 - number for number, player in enumerate(players)]
    tomorrow = timezone.localdate(timezone=club.zone) + timedelta(days=1)
    try:
        for match in sorted(results.matches):
            _check(match, found, ids, tomorrow)
    except SpreadsheetError as error:
        raise Invalid("file", error.worded(_)) from None

    # Counted, because the same four can play twice in an evening with the same score.
    stored = _stored(club, results.matches[0].date, results.matches[-1].date)
    new = []
    for match in results.matches:
        a1, a2, b1, b2 = (ids[number] for number in match.a + match.b)
        mark = _mark(match.date.date(), a1, a2, b1, b2, match.score_a, match.score_b)
        stored[mark] -= 1
        if stored[mark] < 0:
            new.append(match)
    newcomers = [player for player in players if player.pk is None]
    return Plan(players, newcomers, new, len(results.matches) - len(new), digest)


def _players_by_key(club: Club) -> dict[str, list[Player]]:
    """A name that was merged away stands for the player it was merged into."""
    everyone = {player.pk: player for player in club.players.all()}
    by_key: dict[str, list[Player]] = defaultdict(list)
    for named in everyone.values():
        player = named
        while player.merged_into_id:
            player = everyone[player.merged_into_id]
        if not player.anonymised and player not in by_key[named.key]:
            by_key[named.key].append(player)
    return by_key


def _check(match: Played, found: list[list[Player]], ids: list[int], tomorrow: date) -> None:
    seats = match.a + match.b
    for seat, number in enumerate(seats):
        name = found[number][0].name
        if len(found[number]) > 1:
            message = gettext_noop(
                "The club has several players called %(name)s. Rename one first."
            )
        elif len(name) > MAX_NAME_LENGTH:
            message = gettext_noop("The name “%(name)s…” is too long.")
        elif any(ids[other] == ids[number] for other in seats[:seat]):
            message = gettext_noop("%(name)s is in two seats.")
        else:
            continue
        raise SpreadsheetError(message, row=match.line, name=name[:MAX_NAME_LENGTH])
    if not all(
        score.is_integer() and score <= MAX_SCORE for score in (match.score_a, match.score_b)
    ):
        message = gettext_noop("A score must be a whole number, %(most)s at most.")
        raise SpreadsheetError(message, row=match.line, most=MAX_SCORE)
    if match.date.date() >= tomorrow:
        message = gettext_noop("The date %(date)s is in the future.")
        raise SpreadsheetError(message, row=match.line, date=match.date.date().isoformat())


def _stored(club: Club, first: datetime, last: datetime) -> Counter[Mark]:
    zone, day = club.zone, timedelta(days=1)
    span = (first - day).replace(tzinfo=zone), (last + day).replace(tzinfo=zone)
    rows = club.matches.filter(
        kind=Kind.PEOPLE, status=Match.Status.FINISHED, played_at__range=span
    ).values_list(
        "played_at", "ns__a", "ns__b", "ew__a", "ew__b", "ns_victory_points", "ew_victory_points"
    )
    return Counter(_mark(at.astimezone(zone).date(), *rest) for at, *rest in rows if at)


def _mark(day: date, a1: int, a2: int, b1: int, b2: int, for_a: float, for_b: float) -> Mark:
    return day, frozenset({(frozenset({a1, a2}), for_a), (frozenset({b1, b2}), for_b)})
