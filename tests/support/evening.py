"""A tournament run through its actions, for tests that read like the evening itself."""

from games.models import Match
from games.scoring.sheets import Sheet
from tests.support import factories
from tests.support.tournaments import add_entry
from tournaments.entries.actions import NewEntry, add_entries
from tournaments.history.loading import History
from tournaments.models import Entry, Tournament
from tournaments.results.actions import clear_result, record_result
from tournaments.rounds.actions import pair_next_round
from tournaments.setup.actions import create_tournament
from tournaments.standings import overall_standings


def usual_players(tournament, number):
    return [f"Ann {number}", f"Bob {number}"][: 2 // tournament.entries_per_side]


class Evening:
    """Entries are known by their number in order of entering, from 1, which is also their seed."""

    def __init__(self, format="swiss", size=4, club=None, **options):
        self.club = club or factories.make_club()
        options = {"name": "Thursday", "format": format, "seeding": "hand"} | options
        tournament = create_tournament(None, self.club, **options)
        new = [NewEntry(usual_players(tournament, number)) for number in range(1, size + 1)]
        self.pk = tournament.pk
        self.ids = [entry.pk for entry in add_entries(None, tournament, new)] if new else []

    @property
    def tournament(self):
        return Tournament.objects.get(pk=self.pk)

    @property
    def history(self):
        return History.of(Tournament(pk=self.pk))

    def enter(self, *players, **options):
        tournament, number = self.tournament, len(self.ids) + 1
        players = players or usual_players(tournament, number)
        self.ids.append(add_entry(None, tournament, players, **options).pk)
        return number

    def entry(self, number):
        return Entry.objects.get(pk=self.ids[number - 1])

    def numbers(self, ids):
        return tuple(self.ids.index(pk) + 1 for pk in ids)

    def pair(self, *given, **options):
        """Each of `given` is two numbers, or one for a bye. Returns the round's tables."""
        ids = [[self.ids[number - 1] for number in pair] for pair in given]
        pairings = [(tuple(pair[:1]), tuple(pair[1:])) for pair in ids] or None
        return self.tables(pair_next_round(None, self.tournament, pairings, **options).number)

    def tables(self, round=None):
        history = self.history
        pairings = history.pairings_of(round or history.last_round)
        return [self.numbers(pairing.entries) for pairing in pairings if pairing.has_both_sides]

    def byes(self, round=None):
        history = self.history
        return sorted(self.numbers(history.byes_of(round or history.last_round)))

    def match(self, number, round=None):
        """The match of an entry, in the last round unless another is named."""
        return Match.objects.get(
            leg__pairing__places__entry=self.ids[number - 1],
            leg__pairing__round__number=round or self.tournament.rounds.count(),
        )

    def record(self, number, round=None, **sheet):
        match = self.match(number, round)
        record_result(None, match, Sheet(**sheet), match.revision)

    def win(self, number, round=None, against=3):
        place = self.match(number, round).leg.pairing.places.get(entry=self.ids[number - 1])
        score = (5, against) if place.side == "NS" else (against, 5)
        self.record(number, round, victory_points=score)

    def score(self, number, points, round=None):
        """In a match of fixed length, this entry takes `points` and its opponents the rest."""
        match = self.match(number, round)
        place = match.leg.pairing.places.get(entry=self.ids[number - 1])
        totals = points, 65 * match.fixed_deals - points
        self.record(number, round, totals=totals if place.side == "NS" else totals[::-1])

    def finish_round(self, choose=min):
        for pairing in self.history.awaited:
            self.win(choose(self.numbers(pairing.entries)), pairing.round)

    def play(self, rounds=None, choose=min):
        """Pair and play so many rounds, or to the end. By default the better seed wins."""
        while rounds != 0 and not self.tournament.is_finished:
            self.pair()
            self.finish_round(choose)
            rounds = rounds and rounds - 1
        return self

    def play_to_a_tie(self):
        """Three entries each beat one other, by the same score."""
        for winner in (2, 1, 3):
            self.pair()
            self.win(winner)
        return self

    @property
    def rows(self):
        return {self.ids.index(row.entry) + 1: row for row in overall_standings(self.history)}

    @property
    def scores(self):
        return [row.score for _, row in sorted(self.rows.items())]

    @property
    def ranks(self):
        return [row.rank for _, row in sorted(self.rows.items())]


def online(format="swiss", size=4, **options):
    return Evening(format, size, **{"mode": "online", "deals_per_match": 1, **options})


def paired(size=4, **options):
    """Round 1 of 2, in which 1 meets 2, 3 meets 4, and so on."""
    evening = online(size=size, planned_rounds=2, **options)
    numbers = range(1, size + 1)
    evening.pair(*(numbers[at : at + 2] for at in range(0, size, 2)))
    return evening


def clear(match):
    clear_result(None, match, match.revision)


def concours(format="swiss", size=4, **options):
    return Evening(format, size, **{"deals_per_match": 8, "ranking": "points"} | options)


def points_of(evening):
    return [row.points for _, row in sorted(evening.rows.items())]
