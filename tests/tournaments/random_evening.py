"""An evening in which anything may happen."""

from random import Random

from django.db import transaction

from common.errors import Refusal
from games.models import Match
from games.sheets import Sheet
from tests.tournaments.evening import Evening
from tests.tournaments.recount import check
from tournaments.actions.attendance import reinstate, withdraw
from tournaments.actions.entry_changes import update_entry
from tournaments.actions.results import clear_result, record_result
from tournaments.actions.rounds import pair_next_round, undo_round
from tournaments.actions.seating import seat_entries, swap_entries
from tournaments.history.progress import matches_of
from tournaments.ranking.tiebreaks import ALLOWED


def random_options(rng, format, size):
    options = {"tiebreaks": rng.sample(ALLOWED[format], len(ALLOWED[format]))}
    if format in ("knockout", "pools"):
        options |= {"third_place": rng.random() < 0.5, "consolation": rng.random() < 0.5}
    if format in ("round_robin", "pools"):
        options["double"] = size < 6 and rng.random() < 0.5
    if format == "pools":
        options["qualifiers"] = rng.randint(1 if size >= 6 else 2, 3)
    if format == "round_robin" and size > 9:
        options["planned_rounds"] = 3  # a whole one of 40 is 780 matches
    return options


def random_sheet(rng):
    if rng.random() < 0.15:
        return Sheet(forfeit=rng.choice(["NS", "EW", "both"]))
    if rng.random() < 0.5:
        return Sheet(victory_points=tuple(rng.sample([rng.randint(5, 6), rng.randint(0, 4)], 2)))
    deals, totals = [], [0, 0]
    while max(totals) < 5:
        ns = rng.randint(22, 43)
        deals.append((ns, 65 - ns))
        totals[ns < 33] += 2 if max(deals[-1]) > 40 else 1
    return Sheet(deals=tuple(deals))


class RandomEvening(Evening):
    def __init__(self, format, size, seed):
        self.rng = Random(f"{format} {size} {seed}")
        super().__init__(format, size, **random_options(self.rng, format, size))
        self.size = size

    def run(self):
        """Until it finishes by itself, or too few are left to pair."""
        for _ in range(200):
            if self.tournament.is_finished:
                return
            try:
                self.pair(accept_rematches=True)
            except Refusal as refusal:
                assert refusal.code == "too_few", refusal
                return
            self.mishaps(self.pair_by_hand)
            self.mishaps(self.reseat, self.seat_the_idle, self.arrive, self.undo)
            while awaited := self.history.awaited:
                for pairing in self.rng.sample(awaited, (len(awaited) + 1) // 2):
                    self.enter_score(Match.objects.get(pk=pairing.legs[0].match))
                self.mishaps(self.correct, self.clear, self.leave, self.come_back, self.skip)
            check(self.tournament)
        raise AssertionError("The tournament does not end")

    def mishaps(self, *kinds):
        for mishap in kinds:
            if self.rng.random() < 0.15:
                before = self.tournament.revision
                try:
                    mishap()
                except Refusal:
                    assert self.tournament.revision == before
                else:
                    check(self.tournament)

    def someone(self):
        return self.entry(self.rng.randint(1, len(self.ids)))

    def some_result(self):
        finished = matches_of(self.tournament).filter(status="finished").order_by("-id")
        return self.rng.choice(finished[: 2 * self.size] or [None])

    def enter_score(self, match):
        record_result(None, match, random_sheet(self.rng), match.revision)

    def correct(self):
        if match := self.some_result():
            self.enter_score(match)

    def clear(self):
        if match := self.some_result():
            clear_result(None, match, match.revision)

    def arrive(self):
        self.enter(starting_score=self.rng.choice([0, 0, 0.5, 1]))

    def leave(self):
        withdraw(None, self.someone())

    def come_back(self):
        for entry in self.tournament.entries.filter(withdrawn=True).order_by("id")[:1]:
            reinstate(None, entry)

    def skip(self):
        entry = self.someone()
        update_entry(None, entry, skips=[*entry.skips, self.tournament.rounds.count() + 1])

    def reseat(self):
        swap_entries(None, self.tournament, self.someone(), self.someone())

    def seat_the_idle(self):
        history = self.history
        busy = {pk for p in history.pairings_of(history.last_round) for pk in p.entries}
        idle = [entry for pk, entry in history.entries.items() if pk not in busy]
        seat_entries(None, self.tournament, idle[: 4 if history.tournament.is_melee else 2])

    def pair_by_hand(self):
        """The same round again, with its sides shuffled."""
        history = self.history
        last = history.last_round
        pairs = [(p.ns, p.ew) for p in history.pairings_of(last) if p.has_both_sides]
        sides = self.rng.sample([side for pair in pairs for side in pair], 2 * len(pairs))
        given = list(zip(sides[::2], sides[1::2], strict=True))
        given += [((pk,), ()) for pk in history.byes_of(last)]
        with transaction.atomic():
            self.undo()
            pair_next_round(None, self.tournament, given, accept_rematches=True)

    def undo(self):
        undo_round(None, self.tournament, self.tournament.rounds.count())
