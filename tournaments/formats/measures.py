"""What a tournament is ranked on: wins, points, matchpoints or strength.

A measure is one unit. It ranks in it, words it, and takes starting scores and penalties in it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import inf, isclose
from operator import attrgetter
from typing import ClassVar

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from common.errors import Invalid
from tournaments.formats.columns import (
    STRENGTH,
    Column,
    Role,
    Room,
    count_columns,
    figure,
    strength_columns,
    tiebreak_columns,
)
from tournaments.history.loading import History
from tournaments.history.matchpoints import round_percentages
from tournaments.history.strengths import strengths_of
from tournaments.limits import MOST_ADJUSTMENT, MOST_ROUNDS
from tournaments.ranking.matchpoints import Percentages, averages
from tournaments.ranking.scoring import Line, Outcome, OutcomeKind, RankedOn, Scoring
from tournaments.ranking.standings import Row, rank_entries

MOST_STARTING_POINTS = 99_999


class Measure:
    """Ranks on the score: 1 for a win, and a half for a draw. The others override what differs."""

    key: ClassVar[str] = "score"
    title: ClassVar[StrOrPromise] = _("Score")
    # The heading of what an entry earned in each round.
    round_title: ClassVar[StrOrPromise] = title
    # A `total`, as it follows a name in a list and as it ends a sentence.
    in_a_list: ClassVar[StrOrPromise] = _("score %(total)s")
    in_a_sentence: ClassVar[StrOrPromise] = _("a score of %(total)s")

    start_title: ClassVar[StrOrPromise] = _("Starting score")
    start_help: ClassVar[StrOrPromise] = ""

    # A bonus or a penalty: its finest step, its limit, and what the form says of its unit.
    step: ClassVar[float] = 0.5
    most_adjustment: ClassVar[int] = MOST_ROUNDS
    adjustment_help: ClassVar[StrOrPromise] = _("In wins: 1 for a win, and a half for a draw.")

    def rank(
        self, history: History, entries: Sequence[int], outcomes: list[Outcome], scoring: Scoring
    ) -> list[Row]:
        """Some of the entries, ranked on these outcomes and then on the tie-breaks."""
        starts = {pk: history.entries[pk].starting_score for pk in entries}
        extra = {pk: history.entries[pk].adjustment for pk in entries}
        tiebreaks = history.tournament.tiebreaks
        return rank_entries(entries, outcomes, scoring, tiebreaks, starts, extra_scores=extra)

    def earned(self, history: History, entry: int, line: Line) -> float | None:
        """What one round was worth to an entry, or None while that is not known."""
        return line.score

    def uncounted_rounds(self, history: History) -> list[int]:
        """The rounds that have results, of which the figure that ranks takes no account yet."""
        return []

    def check_start(self, score: float) -> None:
        """Raise `Invalid` unless an entry can start on `score`."""
        if not 0 <= score <= MOST_ROUNDS or score * 2 % 1:
            message = _("Give a score from 0 to %(most)d, in whole or half wins.")
            raise Invalid("starting_score", message % {"most": MOST_ROUNDS})

    def check_adjustment(self, amount: float) -> None:
        """Raise `Invalid` unless a bonus or a penalty can be of this size."""
        steps = amount / self.step
        if not self.step <= amount <= self.most_adjustment or not isclose(steps, round(steps)):
            message = _("Give a number from %(step)s to %(most)d, in steps of %(step)s.")
            limits = {"step": figure(self.step), "most": self.most_adjustment}
            raise Invalid("points", message % limits)

    def columns(self, history: History) -> list[Column]:
        """The columns of a table that is ranked on it."""
        tournament = history.tournament
        return [
            *count_columns(tournament),
            Column(self.key, self.title, Role.MERIT, attrgetter("merit"), Room.PHONE),
            *tiebreak_columns(tournament),
            *(strength_columns(history) if tournament.for_bots else ()),
        ]


class Points(Measure):
    """Ranks on the total of the points, with the organiser's bonuses and penalties."""

    key = "points"
    title = round_title = _("Points")
    in_a_list = in_a_sentence = _("%(total)s points")
    start_title = _("Starting points")
    start_help = _("They are added to its total.")
    step, most_adjustment, adjustment_help = 1, MOST_ADJUSTMENT, ""

    def rank(
        self, history: History, entries: Sequence[int], outcomes: list[Outcome], scoring: Scoring
    ) -> list[Row]:
        own = (history.entries[pk] for pk in entries)
        extra = {entry.pk: int(entry.starting_score + entry.adjustment) for entry in own}
        scoring = replace(scoring, ranked_on=RankedOn.POINTS)
        tiebreaks = history.tournament.tiebreaks
        return rank_entries(entries, outcomes, scoring, tiebreaks, extra_points=extra)

    def earned(self, history: History, entry: int, line: Line) -> float | None:
        return line.points

    def check_start(self, score: float) -> None:
        if not 0 <= score <= MOST_STARTING_POINTS or score % 1:
            message = _("Give a whole number of points, from 0 to %(most)d.")
            raise Invalid("starting_score", message % {"most": MOST_STARTING_POINTS})


class Matchpoints(Measure):
    """Ranks on the mean of the rounds' percentages against the field."""

    key = "percentage"
    title = round_title = _("Percentage")
    in_a_list = in_a_sentence = _("%(total)s%%")
    start_title = _("Starting percentage")
    start_help = _("It counts for each round before the entry's first.")
    step, most_adjustment = 0.01, 100
    adjustment_help = _("In percentage points, on the mean of all its rounds.")

    def rank(
        self, history: History, entries: Sequence[int], outcomes: list[Outcome], scoring: Scoring
    ) -> list[Row]:
        rounds = {outcome.round for outcome in outcomes}
        means = averages(entries, rounds, history.once(_percentages_with_starts))
        merits = {pk: round(means[pk] + history.entries[pk].adjustment, 9) for pk in entries}
        return rank_entries(entries, outcomes, scoring, history.tournament.tiebreaks, merits=merits)

    def earned(self, history: History, entry: int, line: Line) -> float | None:
        return history.once(_percentages_with_starts).get((line.round, entry))

    def uncounted_rounds(self, history: History) -> list[int]:
        hidden = (each.number for each in history.rounds if not each.cards_shown)
        return [n for n in hidden if any(map(history.has_result, history.pairings_of(n)))]

    def check_start(self, score: float) -> None:
        if not 0 <= score <= 100:
            raise Invalid("starting_score", gettext("Give a percentage from 0 to 100."))


def _percentages_with_starts(history: History) -> Percentages:
    """Each entry's percentage by round, with its starting one in the rounds before its first."""
    percentages = dict(history.once(round_percentages))
    scored = {number for number, _entry in percentages}
    there = {
        (outcome.round, pk)
        for outcome in history.outcomes
        if outcome.kind is not OutcomeKind.ABSENT
        for pk in outcome.a + outcome.b
    }
    for pk, entry in history.entries.items():
        for number in range(1, history.last_round + 1):
            if not entry.starting_score or (number, pk) in there:
                break
            if number in scored:
                percentages[number, pk] = entry.starting_score
    return percentages


class FittedStrength(Measure):
    """Ranks bots on their strength, which is also their score.

    Those that have withdrawn or have not played share the last place.
    """

    key = STRENGTH
    title = _("Strength")
    in_a_list = _("strength %(total)s")
    in_a_sentence = _("a strength of %(total)s")
    step, most_adjustment, adjustment_help = 1, MOST_ADJUSTMENT, ""

    def rank(
        self, history: History, entries: Sequence[int], outcomes: list[Outcome], scoring: Scoring
    ) -> list[Row]:
        means = {
            pk: strength.estimate.mean + history.entries[pk].adjustment
            for pk, strength in strengths_of(history).items()
        }
        merits = {pk: round(means[pk], 1) for pk in means.keys() - history.withdrawn}

        def placed(row: Row) -> Row:
            ahead = sum(merit > merits.get(row.entry, -inf) for merit in merits.values())
            strength = round(means.get(row.entry, 0))
            return row._replace(rank=ahead + 1, score=strength, merit=strength)

        rows = super().rank(history, entries, outcomes, scoring)
        return sorted(map(placed, rows), key=attrgetter("rank"))

    def columns(self, history: History) -> list[Column]:
        strength, *bounds, chance = strength_columns(history)

        def adjusted(row: Row) -> float | None:
            fitted = strength.value(row)
            return None if fitted is None else fitted + history.entries[row.entry].adjustment

        return [
            *count_columns(history.tournament),
            replace(strength, role=Role.MERIT, value=adjusted),
            *bounds,
            replace(chance, room=Room.PHONE),
        ]


# The measure for each value of a tournament's `ranking`.
MEASURES: Mapping[str, Measure] = {
    RankedOn.WINS: Measure(),
    RankedOn.POINTS: Points(),
    RankedOn.FIELD: Matchpoints(),
}
