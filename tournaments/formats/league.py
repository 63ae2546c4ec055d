"""A league: a round robin whose fixtures are published at once, and played on their own dates."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from common.errors import Conflict, Invalid
from tournaments.formats.field import require_enough
from tournaments.formats.plan import GivenPairings, PlannedPairing, RoundPlan, Shape
from tournaments.formats.round_robin import RoundRobin
from tournaments.history.loading import History
from tournaments.history.pairings import PairingState
from tournaments.models import Entry, Tournament
from tournaments.pairing.berger import berger_round
from tournaments.ranking.outcomes import Kind, Outcome
from tournaments.ranking.standings import Row

# The most teams in a league. Playing home and away, they take 98 of the 100 rounds allowed.
MOST_TEAMS = 50


class League(RoundRobin):
    """A round robin whose matches are played on their own dates.

    NS hosts each fixture. The Berger tables give every team as many hosts as visits.
    """

    summary = gettext_lazy("Every team meets every other, on dates of their own, over a season.")
    options = ("double", "round_days", "window_days")
    has_fixtures = True

    def settle_options(self, tournament: Tournament, changed: Collection[str]) -> None:
        if tournament.is_ranked_on_field:
            message = _("Each match of a league has its own cards, so none compare.")
            raise Invalid("ranking", message)

    def shape(self, tournament: Tournament, size: int) -> Shape:
        if size > MOST_TEAMS:
            message = _("A league can have %(most)d teams. Split it into divisions.")
            raise Conflict(message % {"most": MOST_TEAMS}, "too_large")
        return super().shape(tournament, size)

    def plan_round(self, history: History, number: int) -> RoundPlan:
        tournament, teams = history.tournament, history.groups[None]
        require_enough(tournament, len(teams))
        first_day = timezone.localdate(tournament.starts_at, tournament.club.zone)
        window = timedelta(days=(tournament.window_days or tournament.round_days) - 1)
        plans = []
        for each in range(1, (tournament.total_rounds or 0) + 1):
            draw = berger_round(teams, each)
            pairings = [PlannedPairing((host,), (guest,)) for host, guest in draw.pairs]
            start = first_day + timedelta(days=tournament.round_days * (each - 1))
            plans.append(RoundPlan(each, pairings, list(draw.byes), days=(start, start + window)))
        plans[0].later = plans[1:]
        return plans[0]

    def plan_by_hand(self, history: History, number: int, given: GivenPairings) -> RoundPlan:
        message = _("A league's fixtures follow from its seeding. Seed it by hand instead.")
        raise Invalid("pairings", message)

    def opponent_for_latecomer(self, history: History) -> Entry:
        message = _(
            "The fixtures are published, so no team can join. Until a match has a result, you "
            "can take the fixtures back, add the team and publish them again."
        )
        raise Conflict(message, "closed")

    def rank(
        self, history: History, entries: Sequence[int], outcomes: Iterable[Outcome]
    ) -> list[Row]:
        """Rank the entries. A bye is published months ahead, so waits for its round's result."""
        to_come = set(history.unplayed_rounds)
        counted = [o for o in outcomes if o.kind is not Kind.BYE or o.round not in to_come]
        return super().rank(history, entries, counted)

    def matches_in_hand(self, history: History, rows: Sequence[Row]) -> dict[int, int]:
        if history.tournament.is_finished:
            return {}
        # A team that has withdrawn has forfeited all its matches, so it is no measure.
        staying = set(history.groups.get(None, ())) - history.withdrawn
        played = {row.entry: row.played for row in rows if row.entry in staying}
        return {entry: max(played.values()) - count for entry, count in played.items()}

    def tables_in_play(self, history: History) -> list[PairingState]:
        return []

    def current_rounds(self, history: History) -> Sequence[int]:
        return range(1, history.last_round + 1)

    def round_in_view(self, history: History) -> int:
        """The first round that has most of its matches still to play."""
        waiting = Counter(pairing.round for pairing in history.awaited)
        for number in sorted(waiting):
            if 2 * waiting[number] > len(history.pairings_of(number)):
                return number
        return max(waiting, default=history.last_round)
