import io
import json
from dataclasses import replace

import pytest
from django.urls import reverse
from openpyxl import Workbook

from tests.support.factories import api_client, make_club, make_player, make_user
from tests.support.lists import TEAMS, entered, send
from tests.support.tournaments import bot_tournament, people_tournament
from tournaments.entries.importing import actions

pytestmark = pytest.mark.django_db


@pytest.fixture
def tournament():
    return people_tournament(0)


def test_a_file_is_entered_and_known_players_are_reused(tournament):
    assert send(tournament).data["created"] == 3
    again = people_tournament(0, club=tournament.club)
    assert send(again, "other-columns.csv").status_code == 201
    assert entered(again) == entered(tournament) == [(name, {*players}) for name, *players in TEAMS]
    assert tournament.club.players.count() == 6


@pytest.mark.parametrize(("name", "row"), [("no-partner", 3), ("player-twice", 4)])
def test_a_refused_file_saves_nothing(tournament, name, row):
    answer = send(tournament, f"refuse-{name}.csv")
    assert answer.status_code == 400 and answer.data["file"][0].startswith(f"Row {row}:")
    assert not tournament.club.players.exists()


def test_a_player_who_is_already_in_is_named_with_the_row(tournament):
    send(tournament, data=b"Jo Ma,bo li")
    answer = send(tournament)
    assert answer.status_code == 409 and answer.data["detail"].startswith("Row 4: bo li")
    assert tournament.club.players.count() == 2


def test_near_matches_are_offered_and_never_assumed(tournament):
    known = make_player(tournament.club, "Helene Dupre")
    first = send(tournament, route="import/preview").data["entries"][0]["players"][0]
    assert first["near"] == [{"id": known.pk, "name": "Helene Dupre"}]
    assert not tournament.entries.exists()
    other = people_tournament(0, club=tournament.club)
    send(other, choices=json.dumps({"hélène dupré": known.pk}))
    send(tournament)
    assert "Helene Dupre" in entered(other)[0][1] and "Hélène Dupré" in entered(tournament)[0][1]


def test_namesakes_need_a_choice(tournament):
    _first, second = (make_player(tournament.club, "Bo Li") for _ in "12")
    assert send(tournament).data["file"][0].startswith("Row 4: several players are called Bo Li")
    twice = json.dumps({"Bo Li": second.pk, "Ana Núñez": second.pk})
    assert "already entered in row 4" in send(tournament, choices=twice).data["file"][0]
    assert send(tournament, choices=json.dumps({"Bo Li": second.pk})).status_code == 201
    assert second in tournament.entries.last().players


def test_bad_choices(tournament):
    foreign = make_player(make_club()).pk
    for choices in {"Bo Li": foreign}, {"Nobody": None}, {"Bo Li": "x"}, [1]:
        assert list(send(tournament, choices=json.dumps(choices)).data) == ["choices"]


def test_limits_and_wrong_tournaments(tournament):
    assert "larger than 2 MB" in send(tournament, data=b"a,b\n" * 600_000).data["file"][0]
    assert "for bots" in send(bot_tournament()).data["file"][0]
    assert "one player a row" in send(people_tournament(0, "melee")).data["file"][0]


def test_the_page_previews_then_saves_once(tournament, client):
    known = make_player(tournament.club, "Hélène Dupré")
    client.force_login(make_user(club=tournament.club))
    url = f"/tournaments/{tournament.pk}/import/"
    refused = client.post(url, {"text": "Al Roy\tJo Ma\nHelene Dupre"})
    assert "Row 2: Helene Dupre has no partner" in refused.text and "Al Roy" in refused.text
    preview = client.post(url, {"text": "Helene Dupre\t<b>Bo</b>"})
    assert "<b>Bo" not in preview.text and not tournament.entries.exists()
    confirmation = {"kept": preview.context["kept"], "confirm": "", "player-Helene Dupre": known.pk}
    assert client.post(url, confirmation).status_code == 302
    assert "already in this tournament" in client.post(url, confirmation).text
    assert entered(tournament) == [("", {"Hélène Dupré", "<b>Bo</b>"})]
    assert "no longer valid" in client.post(url, {"kept": "altered"}).text


def test_one_account_can_have_only_so_many_lists_read(tournament, client, monkeypatch):
    monkeypatch.setattr(actions, "LISTS_READ", replace(actions.LISTS_READ, times=1))
    organiser, listed = make_user(club=tournament.club), {"text": "Ana Li;Bo Li"}
    client.force_login(organiser)
    page = reverse("entry-import", args=[tournament.pk])
    assert client.post(page, listed).status_code == 200
    refused = client.post(page, listed)
    assert refused.status_code == 429 and "Ana Li;Bo Li" in refused.text
    for route in ("import/preview", "import"):
        url = f"/api/v1/tournaments/{tournament.pk}/entries/{route}/"
        assert api_client(organiser).post(url, listed).status_code == 429
    assert send(tournament).status_code == 201


FORM = "Your name,Partner\nAl Roy,Bo Li\nCy Day,Di Fay\n"


def test_those_already_entered_can_be_left_out(tournament):
    send(tournament, data=FORM.encode())
    again = f"{FORM}Ed Roo,Jo Ma".encode()
    assert send(tournament, data=again).status_code == 409
    choices = json.dumps({"Al Roy": tournament.club.players.get(name="Al Roy").pk})
    taken = send(tournament, data=again, leave_out=True, choices=choices).data
    assert (taken["created"], [row["row"] for row in taken["rows_left_out"]]) == (1, [2, 3])


def test_the_page_offers_to_go_on_without_those_already_entered(tournament, client):
    send(tournament, data=FORM.encode())
    client.force_login(make_user(club=tournament.club))
    url = f"/tournaments/{tournament.pk}/import/"
    asked = client.post(url, {"text": f"{FORM}Ed Roo,Jo Ma"})
    assert "Row 3: Cy Day is already" in asked.text and "Go on without these rows" in asked.text
    client.post(url, {"kept": asked.context["kept"], "leave_out": "true", "confirm": ""})
    assert entered(tournament)[2:] == [("", {"Ed Roo", "Jo Ma"})]


def test_a_workbook_s_hidden_rows_and_errors_are_named(tournament):
    book, file = Workbook(), io.BytesIO()
    book.active.append(["Player 1", "Player 2", "Phone", "Paid"])
    for row in ["Al", "Bo", 612345678, "yes"], ["Cy", "Di"], ["Ed", "Jo", None, "#REF!"]:
        book.active.append(row)
    book.active["C2"].number_format = "0000000000"
    book.active.row_dimensions[3].hidden = True
    book.save(file)
    hidden, error = send(tournament, data=file.getvalue()).data["rows_left_out"]
    assert "hidden" in hidden["reason"] and "#REF!" in error["reason"]
    send(tournament, data=file.getvalue(), leave_out=True)
    assert tournament.entries.get().contact == "0612345678"
