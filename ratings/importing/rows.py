"""Reading the sides and the outcome of one row, whichever shape the file has."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from operator import itemgetter

from common.names import clean_name, name_key
from common.spreadsheets.cells import check_not_damaged, is_nobody, split_pair
from common.spreadsheets.layout import Layout, check_no_role_twice, header_key
from common.spreadsheets.rows import Row, SpreadsheetError, gettext_noop
from engine.scoring import DEAL_POINTS, MIN_POINTS, victory_points_for
from ratings.importing.headings import read_heading

# Three digits after the mark could as well be thousands.
SCORE = re.compile(r"\d{1,9}([.,]\d{1,2})?")

_BOTH = re.compile(r"(\d{1,9}(?:[.,]\d{1,2})?)\s*(?:[-‐‑–—−:/]|à|a|to)\s*(\d{1,9}(?:[.,]\d{1,2})?)")
_SET = r"(\d{1,2})[-–/](\d{1,2})"
_BRACKETS = r"[(\[]\d{1,2}(?:[-–/]\d{1,2})?[)\]]"
_SETS = re.compile(rf"{_SET}(?: ?{_BRACKETS})?(?:[ ,;]+{_SET}(?:[ ,;]*{_BRACKETS}){{0,2}}){{1,6}}")
_DECIDER = re.compile(rf"(?:[ ,;)]\(|\[){_SET}.$")
_DEAL = re.compile(r"(\d\d?) ?[-–] ?(\d\d?)")
_OUR_HEADINGS = ("nsvictorypoints", "pointsdevictoirens", "nsplayer1", "joueur1ns")
_NAME_MISSING = gettext_noop("A player's name is missing.")

Cells = list[str]
# The two scores, and whether side a won.
Outcome = tuple[float, float, bool]
# Each deal's points, side a first.
Deals = tuple[tuple[int, int], ...]


class NotPlayed(SpreadsheetError):
    """A row has no score, or no winner."""


def _read_score(text: str) -> float:
    if not text:
        raise NotPlayed(gettext_noop("A score is missing."))
    if not SCORE.fullmatch(text):
        message = gettext_noop("“%(text)s” is not a score. Write a number, 0 or more.")
        raise SpreadsheetError(message, text=text[:40])
    return float(text.replace(",", "."))


def _read_both_scores(text: str) -> tuple[float, float]:
    """The two scores of `5-2`. A match written set by set, `6-4 3-6 7-5`, scores the sets won.

    Brackets hold a set's tie-break or, after level sets, the tie-break that decides the match.
    """
    if not text:
        raise NotPlayed(gettext_noop("A score is missing."))
    if both := _BOTH.fullmatch(text):
        return _read_score(both[1]), _read_score(both[2])
    if _SETS.fullmatch(text):
        sets = re.findall(_SET, re.sub(_BRACKETS, " ", text))
        margins = [int(a) - int(b) for a, b in sets]
        if 2 * sum(m > 0 for m in margins) == len(margins) and (last := _DECIDER.search(text)):
            margins.append(int(last[1]) - int(last[2]))
        return float(sum(m > 0 for m in margins)), float(sum(m < 0 for m in margins))
    message = gettext_noop("“%(text)s” is not a score. Write it like 5-2.")
    raise SpreadsheetError(message, text=text[:40])


def is_both_scores(text: str) -> bool:
    return bool(_BOTH.fullmatch(text) or _SETS.fullmatch(text))


def read_deals(text: str) -> Deals:
    """The deals of `45–20, 20–45`, or none unless each is possible in a game of 65."""
    deals = tuple((int(a), int(b)) for a, b in _DEAL.findall(text[:2000]))
    are_possible = all(sum(deal) == DEAL_POINTS and min(deal) >= MIN_POINTS for deal in deals)
    return deals if are_possible else ()


def points_of(deals: Deals) -> tuple[int, int]:
    return sum(a for a, _b in deals), sum(b for _a, b in deals)


def give_the_score(deals: Deals, score: tuple[float, float]) -> bool:
    """Whether deals add up to a score, in victory points or, at a fixed length, in points."""
    won = tuple((victory_points_for(a), victory_points_for(b)) for a, b in deals)
    return bool(deals) and score in (points_of(deals), points_of(won))


class RowReader:
    """Reads the rows of one layout. A long file repeats its scores, so each is worked out once.

    A side's players are in their own columns or, failing that, together in the side's column.
    With neither a score nor a winner, side a are the winners.
    """

    def __init__(self, layout: Layout, header: Row | None) -> None:
        check_no_role_twice(layout)
        self._layout = layout
        self._header = header or Row(0, [])
        self._sides = [self._columns_of(side) for side in "ab"]
        self._scores = layout.places("score_a", "score_b", "score")
        if len(layout.places("score_a", "score_b")) == 1 or len(self._scores) > 2:
            raise SpreadsheetError(
                gettext_noop("Choose a column for each side's score, or one for both.")
            )
        self._winner = layout.place("winner")
        self._headed_winners = self._side_headed_winners()
        seats = [*self._sides[0], *self._sides[1]]
        self.names: Callable[[Cells], Sequence[str]] = (
            itemgetter(*seats) if len(seats) == 4 else self._names_in_pairs
        )
        self._score_cells = itemgetter(*self._scores) if self._scores else lambda cells: ()
        self._outcomes: dict[object, Outcome] = {}

    @property
    def is_our_export(self) -> bool:
        """Whether this site exported the file. Its byes and unplayed matches need no question."""
        return any(header_key(cell) in _OUR_HEADINGS for cell in self._header.cells)

    def outcome(self, cells: Cells) -> Outcome:
        if self._winner is not None:
            return self._outcome(cells, self._named_winner(cells, cells[self._winner]))
        key = self._score_cells(cells)
        if key not in self._outcomes:
            self._outcomes[key] = self._outcome(cells, self._headed_winners)
        return self._outcomes[key]

    def _columns_of(self, side: str) -> list[int]:
        seats = self._layout.places(f"{side}1", f"{side}2")
        if len(seats) == 2:
            return seats
        if not seats and (pair := self._layout.places(side)):
            return pair
        raise SpreadsheetError(
            gettext_noop("For each side, choose a column for each player, or one for both.")
        )

    def _side_headed_winners(self) -> int | None:
        """0 or 1, where the header calls one side the winners or the losers."""
        for side, columns in enumerate(self._sides):
            heading = read_heading(self._header.cell(columns[0]))
            if heading and heading.by_outcome:
                return side if heading.role.startswith("a") else 1 - side
        return None

    def _names_in_pairs(self, cells: Cells) -> list[str]:
        names = []
        for columns in self._sides:
            side = self._players(cells, columns)
            if len(side) != 2:
                if not cells[columns[0]]:
                    raise SpreadsheetError(_NAME_MISSING)
                message = gettext_noop("“%(text)s” is not two players. Write them like Ana & Bo.")
                raise SpreadsheetError(message, text=cells[columns[0]][:60])
            names += side
        return names

    def _players(self, cells: Cells, columns: list[int]) -> list[str]:
        if len(columns) == 2:
            return [cells[column] for column in columns]
        return split_pair(" ".join(cells[columns[0]].split()))

    def _named_winner(self, cells: Cells, text: str) -> int | None:
        """The side, 0 or 1, that a cell names: by its name, its players or its heading."""
        if not text:
            return None
        labels = [self._layout.place(side) for side in "ab"]
        by_label = [s for s, c in enumerate(labels) if c is not None and cells[c] == text]
        if len(by_label) == 1:
            return by_label[0]
        named = {_key(name) for name in split_pair(text[:300])}
        found = set()
        for side, columns in enumerate(self._sides):
            label = labels[side]
            has_the_name = label is not None and _key(cells[label]) == _key(text)
            if has_the_name or named <= {_key(name) for name in self._players(cells, columns)}:
                found.add(side)
        if (by_word := _side_called(text[:100], *self._side_headings())) is not None:
            found.add(by_word)
        return found.pop() if len(found) == 1 else None

    def _side_headings(self) -> tuple[str, str]:
        a, b = (self._header.cell(columns[0])[:100] for columns in self._sides)
        return a, b

    def _outcome(self, cells: Cells, winner: int | None) -> Outcome:
        texts = [cells[column] for column in self._scores]
        if not texts:
            if winner is None and self._winner is not None:
                raise _no_winner(cells[self._winner])
            return (0.0, 1.0, False) if winner else (1.0, 0.0, True)
        a, b = _read_both_scores(*texts) if len(texts) == 1 else map(_read_score, texts)
        if a == b:
            # A match can end level and still have a winner, as when time is called.
            if winner is None or self._winner is None:
                message = gettext_noop(
                    "The score is a draw, %(score)s all. A match needs a winner."
                )
                raise NotPlayed(message, score=f"{a:g}")
            return a, b, winner == 0
        if winner is not None and (a > b) != (winner == 0):
            message = gettext_noop("The winners have the lower score in %(score)s.")
            raise SpreadsheetError(message, score=f"{a:g}–{b:g}")
        return a, b, a > b


class Players(dict[str, int]):
    """Numbers the players of a file: each spelling of a name gives its index in `names`."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self._by_key: dict[str, int] = {}

    def __missing__(self, text: str) -> int:
        key = name_key(text)
        if is_nobody(key):
            raise SpreadsheetError(_NAME_MISSING)
        check_not_damaged(text)
        if key not in self._by_key:
            self._by_key[key] = len(self.names)
            self.names.append(clean_name(text))
        self[text] = self._by_key[key]
        return self[text]


@lru_cache(maxsize=4096)
def _key(name: str) -> str:
    return name_key(name[:200])


def _no_winner(text: str) -> SpreadsheetError:
    if not text:
        return NotPlayed(gettext_noop("The winner is missing."))
    message = gettext_noop("It is not clear which side “%(text)s” is.")
    return SpreadsheetError(message, text=text[:60])


@lru_cache(maxsize=256)
def _side_called(text: str, heading_a: str, heading_b: str) -> int | None:
    """The side that a word stands for: "B", "2", or "Blue" where a side is headed so."""
    headings = [read_heading(heading_a), read_heading(heading_b)]
    word = read_heading(f"team {text}" if text.isdigit() else text)
    if word is None or word.role not in ("a", "b") or word.by_outcome:
        keys = [header_key(heading_a), header_key(heading_b)]
        return keys.index(header_key(text)) if header_key(text) in filter(None, keys) else None
    is_swapped = headings[0] is not None and headings[0].role.startswith("b")
    return int((word.role == "b") != is_swapped)
