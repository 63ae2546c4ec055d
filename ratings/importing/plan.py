"""Opening a file of past results, and working out what importing it would do to a club."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from operator import attrgetter

from django.db.models import Case, Exists, IntegerField, OuterRef, When
from django.utils import timezone
from django.utils.translation import gettext as _

from clubs.lists.opening import Chosen, ListKind, OpenList, open_list
from clubs.models import Club, Player
from common.errors import Invalid
from common.names import MAX_NAME_LENGTH, NearNames, name_key
from common.spreadsheets.reading import read_spreadsheet
from common.spreadsheets.rows import Spreadsheet, SpreadsheetError, gettext_noop
from games.models import Match, MatchKind
from ratings.importing.columns import guess_layout
from ratings.importing.headings import ROLES
from ratings.importing.results import ListedMatch, Results, read_results
from ratings.models import ImportedMatch

MAX_RESULTS = 30_000
MAX_SCORE = 9999
# Of a file's new names, how many are compared with the others.
MOST_NAMES_COMPARED = 2000

# A match's day, and each side's players and score, whichever way round it was written.
Mark = tuple[date, tuple[int, int, float], tuple[int, int, float]]


def open_history(club: Club, source: bytes, chosen: Chosen, field: str = "file") -> OpenList:
    return open_list(club, ListKind("results", ROLES, _read, guess_layout), source, chosen, field)


def results_in(
    opened: OpenList, date_order: str | None, day: date | None, leave_out: bool
) -> Results:
    return read_results(
        opened.rows, date_order, MAX_RESULTS, layout=opened.layout, day=day, leave_out=leave_out
    )


def _read(source: bytes | str, sheet: str | None, encoding: str | None) -> Spreadsheet:
    return read_spreadsheet(source, max_rows=MAX_RESULTS, sheet=sheet, encoding=encoding)


@dataclass(frozen=True)
class Plan:
    players: list[Player]
    """For each of the file's names. Those that are new to the club are unsaved."""
    new_players: list[Player]
    matches: list[ListedMatch]
    skipped: int
    """How many of the file's matches the club already has."""
    digest: str
    is_known_file: bool = False
    """Whether this very file has been imported."""

    def near_names(self, club: Club) -> list[tuple[str, list[str]]]:
        """Each new name that may be a slip for another, of the club or of the file."""
        new = [player.name for player in self.new_players[:MOST_NAMES_COMPARED]]
        known = club.players.filter(merged_into=None, anonymised=False)
        index = NearNames([*known.values_list("name", flat=True), *new])
        return [(name, near) for name in new if (near := index.near(name))]


def plan_import(club: Club, results: Results, keep_repeats: bool = False) -> Plan:
    """Work out which matches and players an import would add. It writes nothing.

    With `keep_repeats`, a match is added though the club has one like it.
    """
    keys = [name_key(name) for name in results.names]
    digest = _digest(results, keys)
    # Known by its content, the same file adds nothing even after its players have been renamed.
    if club.history_imports.filter(digest=digest).exists():
        return Plan([], [], [], len(results.matches), digest, is_known_file=True)

    known = _players_by_key(club)
    found = [
        known.get(key) or [Player(club=club, name=name, key=key)]
        for key, name in zip(keys, results.names, strict=True)
    ]
    players = [candidates[0] for candidates in found]
    ids = [player.pk or -1 - number for number, player in enumerate(players)]
    tomorrow = timezone.localdate(timezone=club.zone) + timedelta(days=1)
    try:
        _check_all(results.matches, found, ids, tomorrow)
    except SpreadsheetError as error:
        raise Invalid("file", error.worded(_)) from None

    new = results.matches if keep_repeats else _not_stored(club, results.matches, ids)
    seated = sorted({number for match in new for number in match.a + match.b})
    newcomers = [players[number] for number in seated if players[number].pk is None]
    return Plan(players, newcomers, new, len(results.matches) - len(new), digest)


def _digest(results: Results, keys: list[str]) -> str:
    """A digest that is equal for files of the same results. It is stored, so must not change."""
    lines = (
        f"{match.date if results.is_dated else ''} {[keys[n] for n in match.a + match.b]} "
        f"{match.score_a} {match.score_b}{match.a_won if match.score_a == match.score_b else ''}"
        for match in results.matches
    )
    return hashlib.sha256("\n".join(sorted(lines)).encode()).hexdigest()


def _players_by_key(club: Club) -> dict[str, list[Player]]:
    """The club's players by name. A name that was merged away leads to the player who stays."""
    everyone = {player.pk: player for player in club.players.all()}
    by_key: dict[str, list[Player]] = defaultdict(list)
    for named in everyone.values():
        player = named
        while player.merged_into_id:
            player = everyone[player.merged_into_id]
        if not player.anonymised and player not in by_key[named.key]:
            by_key[named.key].append(player)
    return by_key


def _check_all(
    matches: list[ListedMatch], found: list[list[Player]], ids: list[int], tomorrow: date
) -> None:
    """Refuses the first row of the file that the club cannot hold."""
    unusable = {
        number
        for number, players in enumerate(found)
        if len(players) > 1 or len(players[0].name) > MAX_NAME_LENGTH
    }
    for match in sorted(matches, key=attrgetter("line")):
        seats = match.a + match.b
        if unusable.intersection(seats) or len({ids[number] for number in seats}) < len(seats):
            _check_seats(match, found, ids)
        _check_score_and_date(match, tomorrow)


def _check_seats(match: ListedMatch, found: list[list[Player]], ids: list[int]) -> None:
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


def _check_score_and_date(match: ListedMatch, tomorrow: date) -> None:
    if match.score_a % 1 or match.score_b % 1 or max(match.score_a, match.score_b) > MAX_SCORE:
        message = gettext_noop("A score must be a whole number, %(most)s at most.")
        raise SpreadsheetError(message, row=match.line, most=MAX_SCORE)
    if match.date.date() >= tomorrow:
        message = gettext_noop("The date %(date)s is in the future.")
        raise SpreadsheetError(message, row=match.line, date=match.date.date().isoformat())


def _not_stored(club: Club, matches: list[ListedMatch], ids: list[int]) -> list[ListedMatch]:
    """The matches that the club lacks.

    The same four can play twice in a day with the same score, so each stored match accounts for
    one row at most, and for none that was imported with another time of day.
    """
    stored = _stored(club, matches[0].date, matches[-1].date)
    if not stored:
        return matches
    new = []
    for match in matches:
        a1, a2, b1, b2 = (ids[number] for number in match.a + match.b)
        mark = _mark(match.date.date(), a1, a2, b1, b2, match.score_a, match.score_b)
        if not _take(stored.get(mark, Counter()), match.date.time()):
            new.append(match)
    return new


def _take(times: Counter[time], at: time) -> bool:
    """Use up a stored match that may have been played at this time. Midnight is any time."""
    candidates: Iterable[time] = (at, at.replace(second=0), time())
    if at == time():
        candidates = times
    elif not at.second:
        # A spreadsheet drops the seconds when it saves a CSV file again.
        candidates = (*(at.replace(second=second) for second in range(60)), time())
    found = next((each for each in candidates if each in times), None)
    if found is None:
        return False
    times[found] -= 1
    if not times[found]:
        del times[found]
    return True


def _stored(club: Club, first: datetime, last: datetime) -> dict[Mark, Counter[time]]:
    """The times of day of the club's stored matches.

    A match that was scored on this site has no time that a file must share, since its own is when
    its score was typed.
    """
    zone, day = club.zone, timedelta(days=1)
    span = (first - day).replace(tzinfo=zone), (last + day).replace(tzinfo=zone)
    rows = club.matches.filter(
        kind=MatchKind.PEOPLE, status=Match.Status.FINISHED, played_at__range=span
    ).annotate(is_imported=Exists(ImportedMatch.objects.filter(match=OuterRef("pk"))))
    sides = ("ns__a", "ns__b", "ew__a", "ew__b", _score_of("ns"), _score_of("ew"))
    times: dict[Mark, Counter[time]] = defaultdict(Counter)
    for played_at, is_imported, *rest in rows.values_list("played_at", "is_imported", *sides):
        at = played_at.astimezone(zone)
        times[_mark(at.date(), *rest)][at.time() if is_imported else time()] += 1
    return times


def _score_of(side: str) -> Case:
    """A side's victory points or, in a match of fixed length, its points."""
    return Case(
        When(fixed_deals=None, then=f"{side}_victory_points"),
        default=f"{side}_points",
        output_field=IntegerField(),
    )


def _mark(day: date, a1: int, a2: int, b1: int, b2: int, for_a: float, for_b: float) -> Mark:
    a, b = (min(a1, a2), max(a1, a2), for_a), (min(b1, b2), max(b1, b2), for_b)
    return day, min(a, b), max(a, b)
