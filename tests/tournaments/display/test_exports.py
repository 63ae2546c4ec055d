import csv
import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from openpyxl import load_workbook

from club_year.seasons.actions import create_season
from tests.support import factories
from tests.support.evening import Evening
from tournaments.entries.attendance import withdraw
from tournaments.entries.changes import update_entry

pytestmark = pytest.mark.django_db

NAMES = ["=1+1", "<b>Atout</b>", "山田・佐藤"]


@pytest.fixture
def evening():
    evening = Evening(size=0, name='Soirée "65"', planned_rounds=1, tiebreaks=["point_difference"])
    for name, player in zip(NAMES, ["Hélène", "@Zoé", "Éric"], strict=True):
        evening.enter(player, f"{player} bis", name=name)
    evening.pair()
    return evening


def read_csv(response, separator=","):
    assert response.content.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(response.content.decode("utf-8-sig")), delimiter=separator))


def test_standings_as_csv(evening, client):
    withdraw(None, evening.entry(3))
    evening.record(1, deals=((45, 20),) * 3)
    response = client.get(f"/tournaments/{evening.pk}/standings.csv")
    assert response["Content-Disposition"] == 'attachment; filename="soiree-65-standings.csv"'
    assert [",".join(row) for row in read_csv(response)] == [
        "Rank,Team,Player 1,Player 2,Played,Won,Score,Point difference,Note",
        "1,'=1+1,Hélène,Hélène bis,1,1,1,75,",
        "2,<b>Atout</b>,'@Zoé,'@Zoé bis,1,0,0,-75,",
        # It left during the round, so its bye scores nothing.
        "3,山田・佐藤,Éric,Éric bis,0,0,0,0,Withdrawn",
    ]


def test_a_workbook_holds_standings_and_results_with_names_as_text(evening, client):
    evening.record(1, deals=((45, 20),) * 3)
    content = client.get(f"/tournaments/{evening.pk}/standings.xlsx").content
    standings, results = load_workbook(io.BytesIO(content))
    assert (standings["B2"].value, standings["B2"].data_type) == ("=1+1", "s")
    assert [row[:12] for row in results.values][1:] == [
        (1, 1, "Main draw", *NAMES[:2], 6, 0, 135, 60, "=1+1", None, "45–20, 45–20, 45–20"),
        (1, None, None, NAMES[2], *[None] * 6, "Bye", None),
    ]


def test_unplayed_matches_have_a_note_and_no_score(evening, client):
    path = f"/api/v1/tournaments/{evening.pk}/export/?table=results"
    assert read_csv(client.get(path, HTTP_ACCEPT="text/csv"))[1][5:11] == [""] * 5 + [
        "To be played"
    ]
    evening.record(1, forfeit="NS")
    assert read_csv(client.get(path))[1][5:11] == ["", "", "", "", NAMES[1], "Forfeit"]


def test_french_excel_gets_semicolons(evening, client):
    response = client.get(f"/tournaments/{evening.pk}/standings.csv", HTTP_ACCEPT_LANGUAGE="fr")
    assert {len(row) for row in read_csv(response, ";")} == {9}


def test_a_season_has_a_column_for_each_tournament(evening, client):
    evening.win(1)
    season = create_season(None, evening.club, name="Hiver", tournaments=[evening.tournament])
    rows = read_csv(client.get(f"/seasons/{season.pk}/standings.csv"))
    assert rows[:2] == [["Rank", "Player", "Total", 'Soirée "65"'], ["1", "Hélène", "25", "25"]]
    content = client.get(f"/api/v1/seasons/{season.pk}/export/?type=xlsx").content
    places = load_workbook(io.BytesIO(content))["Places"]
    assert list(places.values)[1] == ("Hélène", 'Soirée "65"', 1, 25, "yes")


@pytest.mark.parametrize("format", ["melee", "pools"])
def test_files_show_only_the_names_that_the_viewer_may_see(format):
    evening = Evening(format, 4, factories.make_club(name_display="initials")).play()
    season = create_season(None, evening.club, name="Hiver", tournaments=[evening.tournament])
    member = factories.make_user(club=evening.club, role="member")
    export = f"/api/v1/tournaments/{evening.pk}/export/"
    for path in (export, f"{export}?table=results", f"/api/v1/seasons/{season.pk}/export/"):
        assert b"Ann 1" in factories.api_client(member).get(path).content
        assert b"Ann" not in factories.api_client().get(path).content


def test_an_unknown_file_type_is_refused(evening, client):
    assert client.get(f"/tournaments/{evening.pk}/standings.pdf").status_code == 404
    assert "type" in client.get(f"/api/v1/tournaments/{evening.pk}/export/?type=pdf").json()


@pytest.fixture
def full_concours():
    concours = Evening(size=3, capacity=2, fee=5)
    details = {"affiliation": "Lyon", "contact": "ann@example.org", "note": "Late", "paid": True}
    update_entry(None, concours.entry(1), **details)
    return concours


def test_the_desk_list_has_the_waiting_list_and_what_only_organisers_see(full_concours, client):
    organiser = factories.api_client(factories.make_user(club=full_concours.club))
    rows = read_csv(organiser.get(f"/api/v1/tournaments/{full_concours.pk}/desk/export/"))
    assert [",".join(row) for row in rows] == [
        "Team,Player 1,Player 2,Club,Contact,Note,Paid,Number,Checked in,Waiting list",
        ",Ann 1,Bob 1,Lyon,ann@example.org,Late,yes,1,no,no",
        ",Ann 2,Bob 2,,,,no,2,no,no",
        ",Ann 3,Bob 3,,,,no,3,no,yes",
    ]
    assert "ann@" not in client.get(f"/tournaments/{full_concours.pk}/entries.csv").text


@pytest.mark.parametrize("language", ["en", "fr"])
def test_the_desk_list_can_be_imported(full_concours, language):
    organiser = factories.api_client(factories.make_user(club=full_concours.club))
    path = f"/api/v1/tournaments/{full_concours.pk}/desk/export/"
    content = organiser.get(path, headers={"Accept-Language": language}).content
    other = Evening(size=0, club=full_concours.club)
    file = {"file": SimpleUploadedFile("desk.csv", content)}
    organiser.post(f"/api/v1/tournaments/{other.pk}/entries/import/", file, format="multipart")
    entries = other.tournament.entries.order_by("pk")
    assert list(entries.values_list("contact", "note", "paid")) == [
        ("ann@example.org", "Late", True),
        *[("", "", False)] * 2,
    ]
