"""What must hold of any tournament at any moment.

It reads the stored rows, and shares no code with the history, the formats or the ranking.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass
from fractions import Fraction

import pytest

from tournaments.history.loading import History
from tournaments.models import Pairing, Place
from tournaments.standings import overall_standings

SIDES = ("NS", "EW")
# The tie-breaks that the recount works out for itself.
RECOUNTED = ("victory_point_difference", "point_difference")
BRACKETS = ("knockout", "pools", "double_elimination")
DRAWN_AFRESH = ("swiss", "melee")
# The formats in which a bye is worth a win, outside the pools.
BYE_WINS = ("swiss", *BRACKETS)


@dataclass
class Table:
    """A stored pairing. `totals` holds each side's matches won, victory points and points."""

    pairing: Pairing
    round: int
    places: dict
    matches: list
    totals: dict
    is_forfeit: bool

    @property
    def is_decided(self):
        if not self.matches or not all(match.is_finished for match in self.matches):
            return False
        is_level = self.totals["NS"] == self.totals["EW"]
        return self.is_forfeit or not is_level or self.matches[0].kind == "people"

    def has_won(self, side):
        return self.is_decided and self.totals[side] > self.totals[other(side)]

    def entries(self, *sides):
        return [place.entry_id for side in sides or SIDES for place in self.places[side]]


def other(side):
    return SIDES[side == "NS"]


class Recount:
    def __init__(self, tournament):
        self.tournament = tournament
        self.entries = tournament.entries.with_players().filter(waiting=False).in_bulk()
        places = Place.objects.filter(round__tournament=tournament)
        self.places = list(places.select_related("round").order_by("id"))
        pairings = Pairing.objects.filter(round__tournament=tournament).select_related("round")
        pairings = pairings.prefetch_related("legs__match__ns", "legs__match__ew")
        self.tables = [self.read(pairing) for pairing in pairings.order_by("round__number", "id")]
        awaited = {table.round for table in self.tables if table.matches and not table.is_decided}
        played = {table.round for table in self.tables if self.has_result(table)}
        is_league = tournament.format == "league"
        self.void = awaited - played if tournament.finished_early and not is_league else set()
        self.byes_to_come = awaited - played if is_league else set()

    def read(self, pairing):
        seated = [place for place in self.places if place.pairing_id == pairing.pk]
        places = {side: [place for place in seated if place.side == side] for side in SIDES}
        legs = sorted(pairing.legs.all(), key=lambda leg: leg.number)
        no_shows = [leg for leg in legs if leg.match.forfeit and not leg.match.forfeit_seat]
        totals = {side: [0, 0, 0] for side in SIDES}
        for leg in no_shows[:1] or legs:
            for seat, side in zip(("ns", "ew"), SIDES[::-1] if leg.swapped else SIDES, strict=True):
                totals[side][0] += leg.match.winner == seat.upper()
                totals[side][1] += getattr(leg.match, f"{seat}_victory_points")
                totals[side][2] += getattr(leg.match, f"{seat}_points")
        matches = [leg.match for leg in legs]
        return Table(pairing, pairing.round.number, places, matches, totals, bool(no_shows))

    def is_away(self, place):
        entry = self.entries[place.entry_id]
        skips = self.tournament.format not in DRAWN_AFRESH and place.round.number in entry.skips
        return place.left or entry.withdrawn or skips

    def has_result(self, table):
        """Whether a table was decided by anything but its losers' being away."""
        losers = [table.places[side] for side in SIDES if not table.has_won(side)]
        is_walkover = table.is_forfeit and all(any(map(self.is_away, side)) for side in losers)
        return table.is_decided and not is_walkover

    def tally(self, until=None):
        """Each entry's figures, over the rounds up to `until`."""
        tournament, tally = self.tournament, defaultdict(Counter)
        free_points = tournament.bye_points * (tournament.deals_per_match or 0)

        def counts(number):
            return number not in self.void and number <= (until or number)

        for table in self.tables:
            if not counts(table.round):
                continue
            for side in SIDES:
                own, their, won = table.totals[side], table.totals[other(side)], table.has_won(side)
                has_leaver = any(place.left for place in table.places[side])
                for place in table.places[side]:
                    figures = tally[place.entry_id]
                    if not table.is_decided:
                        figures["awaited"] += bool(table.matches)
                    elif table.is_forfeit and not won and has_leaver and not place.left:
                        figures.update(byes=1, points=free_points)
                    elif table.is_forfeit:
                        figures.update(played=1, forfeits=1, won=int(won), points=free_points * won)
                    else:
                        figures.update(
                            played=1,
                            won=int(won),
                            drawn=int(own == their),
                            points=own[2],
                            victory_point_difference=own[1] - their[1],
                            point_difference=own[2] - their[2],
                        )
        for place in self.places:
            has_come = place.round.number not in self.byes_to_come
            if place.state == "bye" and not place.left and counts(place.round.number) and has_come:
                wins = tournament.format in BYE_WINS and place.round.number > tournament.pool_rounds
                tally[place.entry_id].update(byes=1, bye_wins=int(wins), points=free_points)
        for pk, entry in self.entries.items():
            own = tally[pk]
            own["points"] += sum(adjustment["points"] for adjustment in entry.adjustments)
            earned = own["won"] + Fraction(own["drawn"], 2)
            own["score"] = earned + own["bye_wins"]
            if tournament.ranking == "points":
                own["points"] += int(entry.starting_score)
            else:
                own["score"] += Fraction(entry.starting_score)
            if tournament.format == "melee" and own["played"]:
                own["score"] += own["byes"] * earned / own["played"]
        return tally

    def merit(self, own):
        """What ranks an entry, as far down the tie-breaks as the recount can follow."""
        merit = [own["points" if self.tournament.ranking == "points" else "score"]]
        for name in self.tournament.tiebreaks:
            if name not in RECOUNTED:
                break
            merit.append(own[name])
        return merit

    def took_no_part(self, pk, own):
        entry = self.entries[pk]
        is_here = not entry.withdrawn and (entry.checked_in or not self.tournament.check_in)
        has_scored = own["score"] or entry.starting_score
        if own["won"] or own["byes"] or own["awaited"] or (has_scored and is_here):
            return False
        return own["played"] == (own["forfeits"] if entry.withdrawn else 0)


def check(tournament, replaced=frozenset()):
    """Check every invariant. `replaced` holds the ids of the players who gave way to others."""
    recount = Recount(tournament)
    rows = overall_standings(History.of(tournament))
    assert sorted(row.entry for row in rows) == sorted(recount.entries)
    check_waiting_list(recount)
    check_seats(recount, replaced)
    check_figures(recount, rows)
    if tournament.format in BRACKETS:
        check_bracket(recount)
        check_qualifiers(recount)
    elif recount.places:
        check_order(recount, rows)
    if tournament.is_finished and not tournament.finished_early:
        assert all(match.is_finished for table in recount.tables for match in table.matches)


def check_waiting_list(recount):
    """Whoever waits is in no round, and before the start nobody waits while a place is free."""
    tournament = recount.tournament
    assert {place.entry_id for place in recount.places} <= recount.entries.keys()
    if tournament.is_open and tournament.entries.filter(waiting=True, withdrawn=False):
        assert sum(not entry.withdrawn for entry in recount.entries.values()) >= tournament.capacity


def check_seats(recount, replaced):
    """Nobody has two places in a round, and each match is between its entries' players."""
    seats = Counter((place.round_id, place.entry_id) for place in recount.places)
    assert set(seats.values()) <= {1}
    for table in recount.tables:
        for leg in table.pairing.legs.all():
            teams = (leg.match.ew, leg.match.ns) if leg.swapped else (leg.match.ns, leg.match.ew)
            for side, team in zip(SIDES, teams, strict=True):
                players = {p.pk for pk in table.entries(side) for p in recount.entries[pk].players}
                assert {team.a_id, team.b_id} <= players | replaced


def check_figures(recount, rows):
    """Every figure of the standings equals the recount's."""
    tournament = recount.tournament
    overall, in_pools = recount.tally(), recount.tally(tournament.pool_rounds)
    for row in rows:
        own = (overall if recount.entries[row.entry].bracket_seeding else in_pools)[row.entry]
        assert (row.played, row.won) == (own["played"], own["won"])
        assert row.score == pytest.approx(float(own["score"])), "a score differs from the recount"
        assert row.points == own["points"]
        for name in row.tiebreaks.keys() & set(RECOUNTED):
            assert row.tiebreaks[name] == own[name]
    assert [row.rank for row in rows] == sorted(row.rank for row in rows)


def check_order(recount, rows):
    """Score and tie-breaks give the ranks, and whoever took no part comes last."""
    tournament, tally = recount.tournament, recount.tally()
    took_part = [row for row in rows if not recount.took_no_part(row.entry, tally[row.entry])]
    absent = {row.rank for row in rows if row not in took_part}
    assert absent <= {len(took_part) + 1}, "an entry that took no part is not last"
    keys = [
        (recount.merit(tally[row.entry])[0], *(row.tiebreaks[n] for n in tournament.tiebreaks))
        for row in took_part
    ]
    assert keys == sorted(keys, reverse=True)
    assert [row.rank for row in took_part] == [keys.index(key) + 1 for key in keys]


def check_bracket(recount):
    """Each side of the bracket is the seed, winner or loser that feeds it."""
    sides = {("seed", e.bracket_seeding): [pk] for pk, e in recount.entries.items()}
    for table in recount.tables:
        if not (slot := table.pairing.slot):
            continue
        for side, feeder in zip(SIDES, table.pairing.feeders, strict=True):
            due = sides.get(next(iter(feeder.items())), []) if feeder else []
            assert table.entries(side) == due, "the bracket does not follow its results"
            if table.has_won(side):
                sides["winner", slot] = table.entries(side)
                sides["loser", slot] = table.entries(other(side))
            elif any(place.state == "bye" and not place.left for place in table.places[side]):
                sides["winner", slot] = table.entries(side)


def check_qualifiers(recount):
    """While the pools have all their results, the bracket holds their best, in order."""
    tournament = recount.tournament
    in_pools = [table for table in recount.tables if table.round <= tournament.pool_rounds]
    if not (tournament.bracket_size and in_pools and all(table.is_decided for table in in_pools)):
        return
    tally, pools = recount.tally(tournament.pool_rounds), defaultdict(list)
    for entry in recount.entries.values():
        if entry.pool and (entry.bracket_seeding or not entry.withdrawn):
            pools[entry.pool].append(entry)
    for members in pools.values():
        through = sorted((e for e in members if e.bracket_seeding), key=lambda e: e.bracket_seeding)
        best = sorted((recount.merit(tally[entry.pk]) for entry in members), reverse=True)
        merits = [recount.merit(tally[entry.pk]) for entry in through]
        if tournament.keep_apart:
            merits.sort(reverse=True)
        assert merits == best[: tournament.qualifiers], "the bracket does not follow the pools"
