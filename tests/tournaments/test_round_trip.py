"""Our own exports come back in."""

import pytest
from click.testing import CliRunner

from games.models import Match
from sixtyfive.cli import main
from tests.support.evening import Evening
from tests.support.factories import api_client, make_club, make_user
from tests.support.lists import entered, send, send_file
from tests.support.tournaments import people_tournament
from tournaments.entries.changes import update_entry

pytestmark = [pytest.mark.django_db]

FILES = [("en", "csv"), ("fr", "csv"), ("fr", "xlsx")]


@pytest.fixture
def evening():
    """A named team, two namesakes and two teams with no name: a bye in each round."""
    evening = Evening(size=0, planned_rounds=2)
    for number, name in enumerate(["=Owls", "Kings", "Kings", "", ""]):
        evening.enter(f"Zoé {number}", f"Li, Bo {number}", name=name)
    evening.pair()
    evening.win(1)
    evening.record(2, deals=((45, 20), (20, 45), (33, 32)), time_called=True)
    evening.pair()
    evening.record(1, forfeit="NS")
    return evening


def export(tournament, table, language="en", file_type="csv"):
    path = f"/api/v1/tournaments/{tournament.pk}/export/?table={table}&type={file_type}"
    return api_client().get(path, HTTP_ACCEPT_LANGUAGE=language).content


def played(club):
    return [
        (*({p.name for p in team.players} for team in (m.ns, m.ew)), m.victory_points, m.winner)
        for m in club.matches.filter(status=Match.Status.FINISHED, forfeit="").order_by("pk")
    ]


@pytest.mark.parametrize(("language", "file_type"), FILES)
def test_standings_and_entries_import_as_entries(evening, language, file_type):
    for table in "standings", "entries":
        other = people_tournament(0)
        send(other, data=export(evening.tournament, table, language, file_type))
        assert len(entered(other)) == 5
        assert all(entry in entered(evening.tournament) for entry in entered(other))


@pytest.mark.parametrize(("language", "file_type"), FILES)
def test_results_import_as_history_and_are_rated(evening, language, file_type):
    data, club = export(evening.tournament, "results", language, file_type), make_club()
    answer = send_file(club, data).data
    assert (answer["created"], len(answer["rows_left_out"])) == (2, 4)
    assert played(club) == played(evening.club)
    assert send_file(club, data).data["created"] == 0
    assert send_file(evening.club, data).data["created"] == 0
    rated = CliRunner().invoke(main, ["rate", "-", "--predictions"], input=data)
    assert rated.stdout.split() == ["0.500000"] * 2


def test_a_melee_comes_back_in():
    evening, other = Evening("melee", 5).play(), people_tournament(0, "melee")
    assert send(other, data=export(evening.tournament, "standings")).data["created"] == 5
    send_file(other.club, export(evening.tournament, "results", "fr"))
    assert played(other.club) == played(evening.club)


def test_standings_of_pools_enter_each_team_once():
    evening, other = Evening("pools", 6).play(), people_tournament(0)
    assert send(other, data=export(evening.tournament, "standings", "fr")).data["created"] == 6


def test_matches_of_fixed_length_come_back_with_their_points():
    evening, club = Evening(size=4, deals_per_match=8), make_club()
    evening.pair()
    evening.score(1, 239)
    evening.score(2, 260)
    data = export(evening.tournament, "results")
    assert len(send_file(club, data).data["rows_left_out"]) == 1
    assert played(club)[0][2:] == ({"NS": 239, "EW": 281}, "EW")
    assert send_file(evening.club, data).data["created"] == 0


def test_imported_standings_show_no_name_once_the_club_hides_them(evening):
    other = people_tournament(0, club=make_club(name_display="hidden"))
    send(other, data=export(evening.tournament, "standings"))
    assert b"Zo" not in export(other, "standings")


def test_a_typed_name_made_of_the_players_is_not_stored(evening):
    entry = evening.entry(4)
    update_entry(make_user(club=evening.club), entry, name="Li, Bo 3 et Zoé 3")
    assert entry.name == ""
    evening.enter("Ed Roo", "Al Roy", name="Ed Roo / Al Roy")
    assert entered(evening.tournament)[-1] == ("", {"Ed Roo", "Al Roy"})


@pytest.mark.parametrize(("language", "file_type"), FILES)
def test_a_concours_with_a_bye_comes_back_without_a_question(language, file_type):
    evening = Evening(size=5, deals_per_match=8)
    evening.pair()
    evening.score(1, 239)
    answer = send_file(make_club(), export(evening.tournament, "results", language, file_type))
    assert (answer.status_code, len(answer.data["rows_left_out"])) == (201, 2)
