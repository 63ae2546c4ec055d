"""FIDE's exercises and a world championship, against their published tie-breaks."""

import json

import pytest

from tournaments.models import Tournament
from tournaments.ranking.scoring import Outcome, OutcomeKind
from tournaments.ranking.standings import rank_entries
from tournaments.ranking.tiebreaks import TIEBREAKS

pytestmark = pytest.mark.reference


@pytest.mark.parametrize("name", ["swiss16", "robin6", "rapid110"])
def test_it_gives_every_published_value(name, reference_data):
    event = json.loads((reference_data / f"{name}.json").read_text())
    outcomes = [
        Outcome(
            number,
            OutcomeKind(game["kind"].replace("zero_bye", "absent")),
            (game["a"],),
            (game["b"],) if game["b"] else (),
            game["score_a"],
        )
        for number, games in enumerate(event["rounds"], 1)
        for game in games
    ]
    expected = event["expected"]
    tournament = Tournament(format=event["system"])
    scoring = tournament.rules.scoring(tournament)
    rows = rank_entries(list(map(int, expected["points"])), outcomes, scoring, TIEBREAKS)
    assert {str(row.entry): row.score for row in rows} == expected["points"]
    published = expected.keys() & set(TIEBREAKS)
    assert published
    for tiebreak in published:
        ours = {str(row.entry): row.tiebreaks[tiebreak] for row in rows}
        assert {entry: ours[entry] for entry in expected[tiebreak]} == expected[tiebreak], tiebreak
