"""What must hold of any tournament at any moment, worked out without the ranking code."""

from collections import Counter, defaultdict
from fractions import Fraction

import pytest

from tournaments.history.loading import History
from tournaments.history.progress import matches_of
from tournaments.history.standings import overall_standings
from tournaments.models import Pairing, Place


def check(tournament):
    """Nobody plays twice in a round, and the standings equal a recount from the matches."""
    rows = overall_standings(History.of(tournament))
    entries = tournament.entries.with_players().in_bulk()
    assert sorted(row.entry for row in rows) == sorted(entries)
    tally = recount(tournament, entries)
    for row in rows:
        own = tally[row.entry]
        score = own["won"] + Fraction(entries[row.entry].starting_score)
        if tournament.format == "swiss" or tournament.has_bracket:
            score += own["byes"]
        elif tournament.is_melee and own["played"]:
            score += own["byes"] * Fraction(own["won"], own["played"])
        assert (row.played, row.won) == (own["played"], own["won"])
        assert row.score == pytest.approx(float(score))
        for name in row.tiebreaks.keys() & {"victory_point_difference", "point_difference"}:
            assert row.tiebreaks[name] == own[name]
    assert [row.rank for row in rows] == sorted(row.rank for row in rows)
    if tournament.format == "round_robin" and not tournament.is_open:
        rows = [row for row in rows if entries[row.entry].seeding]
    if not tournament.has_bracket:
        keys = [(row.score, *(row.tiebreaks[n] for n in tournament.tiebreaks)) for row in rows]
        assert keys == sorted(keys, reverse=True)
        assert [row.rank for row in rows] == [keys.index(key) + 1 for key in keys]
    if tournament.is_finished:
        assert not matches_of(tournament).exclude(status="finished").exists()


def recount(tournament, entries):
    tally, seats = defaultdict(Counter), Counter()
    pairings = Pairing.objects.filter(round__tournament=tournament, legs__isnull=False).distinct()
    for pairing in pairings.prefetch_related("places", "legs__match__ns", "legs__match__ew"):
        sides, totals = defaultdict(list), {"NS": [0, 0, 0], "EW": [0, 0, 0]}
        for place in pairing.places.all():
            sides[place.side].append(entries[place.entry_id])
            seats[pairing.round_id, place.entry_id] += 1
        legs = sorted(pairing.legs.all(), key=lambda leg: leg.number)
        no_shows = [leg for leg in legs if leg.match.forfeit and not leg.match.forfeit_seat]
        for leg in no_shows[:1] or legs:
            for seat, side in zip(
                ("ns", "ew"), sorted(totals, reverse=not leg.swapped), strict=True
            ):
                team = getattr(leg.match, seat)
                assert {team.a_id, team.b_id} == {p.pk for e in sides[side] for p in e.players}
                totals[side][0] += leg.match.winner == seat.upper()
                totals[side][1] += getattr(leg.match, f"{seat}_victory_points")
                totals[side][2] += getattr(leg.match, f"{seat}_points")
        is_decided = no_shows or totals["NS"] != totals["EW"]
        if is_decided and all(leg.match.is_finished for leg in legs):
            for side, other in (("NS", "EW"), ("EW", "NS")):
                own, their = totals[side], totals[other]
                for entry in sides[side]:
                    tally[entry.pk].update(
                        played=1,
                        won=int(own > their),
                        victory_point_difference=own[1] - their[1],
                        point_difference=own[2] - their[2],
                    )
    byes = Place.objects.filter(round__tournament=tournament, state="bye")
    for place in byes.select_related("round"):
        seats[place.round_id, place.entry_id] += 1
        tally[place.entry_id]["byes"] += place.round.number > tournament.pool_rounds
    assert set(seats.values()) <= {1}
    return tally
