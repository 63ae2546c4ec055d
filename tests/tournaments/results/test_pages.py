"""The score sheet, the slips and the reports."""

import pytest

from games.scoring.results import sheet_of
from tests.support import factories, tournaments
from tests.support.factories import Reader
from tournaments.entries.changes import renew_link
from tournaments.results.actions import record_result, report_result
from tournaments.rounds.actions import pair_next_round
from tournaments.rounds.seating import swap_entries

WON = {"ns1": 41, "ew2": 20, "ns3": 33, "ew3": 32}


def stored(match):
    match.refresh_from_db()
    return sheet_of(match)


def test_one_sides_points_are_enough(organiser, match):
    assert "Team 1 beat Team 2 by 5 to 0" in organiser.post("match-score", match, **WON)
    assert stored(match).deals == ((41, 24), (45, 20), (33, 32))


def test_adding_up_saves_nothing(organiser, match):
    assert "The match is over: Team 1 won" in organiser.post("match-score", match, **WON, add_up="")
    assert stored(match) is None


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ({"ns1": "36", "ew1": "30"}, "Deal 1: 36 and 30 add up to 66"),
        ({"ns1": "36", "ew2": "2"}, "Deal 2: 63 to 2 is impossible"),
        ({"ns1": "41", "ns2": "41", "ns3": "41", "ns4": "30"}, "Deal 4: the match was already won"),
        ({"ns1": "41", "ns3": "41"}, "Deal 2 is empty"),
        ({"ns1": "4l"}, "Deal 1, Team 1: Enter a whole number"),
        ({"ns": "7", "ew": "3"}, "7 to 3 is impossible"),
        ({"ns": "5"}, "both sides"),
        ({"ns": "3", "ew": "2"}, "say that time was called"),
        ({}, "Give the deals"),
    ],
)
def test_a_refusal_keeps_what_was_typed(organiser, match, typed, reason):
    assert reason in organiser.post("match-score", match, **typed)
    assert {name: organiser.hidden(name)[0] for name in typed} == typed
    assert stored(match) is None


def test_a_level_match_when_time_is_called(organiser, match):
    level = {"ns": 2, "ew": 2, "time_called": "on"}
    assert "The sides are level" in organiser.post("match-score", match, **level)
    text = organiser.post("match-score", match, **level, winner="EW")
    assert "Time was called at 2–2, and Team 2 beat Team 1 in the extra deal" in text


def test_a_forfeit_replaces_whatever_is_typed(organiser, match):
    text = organiser.post("match-score", match, ns="x", ns1=36, forfeit="NS")
    assert "Team 2 won: Team 1 forfeited" in text


def test_a_stale_sheet_shows_the_other_result_before_it_replaces_it(organiser, match):
    record_result(None, match, tournaments.EW_WINS)
    text = organiser.post("match-score", match, ns=5, ew=0, revision=0)
    assert "It now reads: Team 2 beat Team 1 by 5 to 3" in text
    assert stored(match).winner == "EW"
    again = {"ns": 5, "ew": 0, "revision": organiser.hidden("revision")[0]}
    for _ in range(2):
        assert "Table 1: Team 1 beat Team 2 by 5 to 0" in organiser.post(
            "match-score", match, **again
        )


def test_clearing_needs_the_result_that_was_seen(organiser, match):
    record_result(None, match, tournaments.EW_WINS)
    assert "Team 2 beat Team 1 by 5 to 3" in organiser.get("match-clear", match)
    assert "Someone has changed" in organiser.post("match-clear", match, revision=0)
    organiser.post("match-clear", match, revision=match.revision)
    assert stored(match) is None


def test_a_refused_knockout_correction_shows_the_result_that_stands(organiser, club):
    tournament = tournaments.people_tournament(4, "knockout", club)
    first = tournaments.play_round(tournament)[0]
    tournaments.play_round(tournament)
    text = organiser.post("match-score", first, ns=0, ew=5, revision=first.revision)
    assert "round 2, table 1" in text
    assert "by 5 to 3" in text


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ({"table": 9, "ns": 5, "ew": 1}, "no table 9"),
        ({"table": 1, "ns": 5, "ew": 1}, "already in: Team 2 beat Team 1 by 5 to 3"),
        ({"table": 2, "deals": "36 x"}, "Deal 2: “x”"),
        ({"table": 2, "deals": "36+63"}, "Deal 2: 63 to 2"),
        ({"table": 2, "ns": 5}, "both sides"),
        ({"table": 2}, "Give the deals"),
    ],
)
def test_a_refused_slip(organiser, running, match, typed, reason):
    record_result(None, match, tournaments.EW_WINS)
    assert reason in organiser.post("round-scores", running, 1, **typed)
    assert len(tournaments.unplayed(running)) == 1


def test_a_dispute_goes_to_the_organiser(organiser, visitor, running, match):
    one, two = tournaments.entries_of(running)[:2]
    assert "It counts once" in visitor.post("entry-report", one.token, match, **WON)
    assert "reports differ" in visitor.post("entry-report", two.token, match, ns=3, ew=5)
    text = organiser.get("tournament-control", running)
    assert "Reported by Team 1: Team 1 beat Team 2 by 5 to 0" in text
    assert "Reported by Team 2: Team 2 beat Team 1 by 5 to 3" in text
    organiser.post("match-confirm", match, side="EW", seen=organiser.hidden("seen")[1])
    assert stored(match).winner == "EW"
    assert "already in" in visitor.post("entry-report", one.token, match, **WON)


def test_only_the_report_that_was_read_can_be_confirmed(visitor, running, match):
    one, two = tournaments.entries_of(running)[:2]
    report_result(None, match, one, tournaments.EW_WINS)
    visitor.get("entry-link", two.token)
    (seen,) = visitor.hidden("seen")
    assert "no report to confirm" in visitor.post("entry-confirm", one.token, match, seen=seen)
    report_result(None, match, one, tournaments.NS_WINS)
    assert "has changed" in visitor.post("entry-confirm", two.token, match, seen=seen)
    text = visitor.post("entry-confirm", two.token, match, seen=visitor.hidden("seen")[0])
    assert "The result is in: Team 1 beat Team 2" in text


def test_a_link_reports_only_its_own_match(visitor, running, match):
    one, _two, three, _four, five = tournaments.entries_of(running)
    assert "Check your table" in visitor.post("entry-report", three.token, match, ns=5, ew=0)
    assert len(tournaments.unplayed(running)) == 2
    swap_entries(None, running, one, five)
    assert "You have a bye" in visitor.post("entry-report", one.token, match, ns=5, ew=0)


def test_a_link_hides_the_others_names_and_answers_a_poll_cheaply(visitor, db):
    tournament = tournaments.people_tournament(
        4, "melee", factories.make_club(name_display="initials")
    )
    pair_next_round(None, tournament)
    entry = tournament.entries.first()
    text = visitor.get("entry-link", entry.token)
    assert "Partner P. " in text
    assert "Player 2" not in text
    assert "noindex" in visitor.html

    def poll(etag=""):
        headers = {"X-Live": "1", "If-None-Match": etag}
        return visitor.client.get(entry.private_path, headers=headers)

    etag = poll()["ETag"]
    assert poll(etag).status_code == 304
    record_result(None, tournaments.unplayed(tournament)[0], tournaments.NS_WINS)
    assert poll(etag).status_code == 200


def test_a_linked_player_is_taken_to_the_private_link(running, match):
    entry, user = running.entries.first(), factories.make_user()
    entry.team.a.user = user
    entry.team.a.save()
    assert "Opponents Team 2" in Reader(user).get("match-score", match)


def test_a_score_for_a_table_that_was_reseated_lands_nowhere(organiser, running, match):
    one, *_, five = tournaments.entries_of(running)
    swap_entries(None, running, one, five)
    answer = organiser.client.post(f"/matches/{match.pk}/score/", {"ns": 5, "ew": 0})
    assert answer.status_code == 404
    assert b"Nothing was saved" in answer.content
    assert len(tournaments.unplayed(running)) == 2


def test_a_slips_code_leads_each_to_their_own_page(organiser, visitor, running, match):
    ns, ew, elsewhere, *_ = tournaments.entries_of(running)
    assert "scan your own QR card" in visitor.get("match-slip", match)
    assert ns.token not in visitor.html and ew.token not in visitor.html
    visitor.get(elsewhere.private_path)
    assert "scan your own QR card" in visitor.get("match-slip", match)
    visitor.get(ew.private_path)
    assert "Report the result" in visitor.get("match-slip", match)
    assert visitor.response.redirect_chain == [(ew.private_path, 302)]
    renew_link(None, ew)
    assert "scan your own QR card" in visitor.get("match-slip", match)
    assert "Save the result" in organiser.get("match-slip", match)
