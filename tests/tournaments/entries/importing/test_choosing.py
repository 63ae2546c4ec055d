"""Choosing a list's columns through the API."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from clubs.models import SavedColumns
from common.spreadsheets.writing import write_xlsx
from tests.support.factories import make_user
from tests.support.lists import entered, send
from tests.support.tournaments import people_tournament
from tournaments.setup.actions import delete_club

pytestmark = pytest.mark.django_db

UNKNOWN = "cases/unknown-headings.csv"


@pytest.fixture
def tournament():
    return people_tournament(0)


@pytest.mark.parametrize("route", ["import", "import/preview"])
def test_an_unclear_list_is_refused_with_what_to_send(tournament, route):
    answer = send(tournament, UNKNOWN, route)
    asked = answer.json()
    assert answer.status_code == 400 and "send skip_rows, and columns" in asked["file"][1]
    assert (asked["columns"], asked["skip_rows"]) == (["player1", "player2"], 1)
    assert asked["first_rows"][0] == {"row": 1, "cells": ["North", "South"]}
    again = send(tournament, UNKNOWN, columns=json.dumps(asked["columns"]), skip_rows=1)
    assert again.data["created"] == 2


def test_a_filled_column_that_is_left_out_is_named(tournament):
    preview = send(tournament, "cases/third-player.csv", "import/preview").json()
    assert preview["columns"] == ["team", "player1", "player2", "ignore"]
    assert preview["columns_left_out"] == [{"column": 3, "heading": "Player 3"}]


def test_choices_are_remembered_for_that_club_header_and_kind_of_entry(tournament):
    club, later = tournament.club, b"Spring\n\nNORTH;south;\nEd Roo;Bo Li;"
    send(tournament, UNKNOWN, "import/preview", columns='["first1", "last1"]')
    assert not SavedColumns.objects.exists()
    send(tournament, UNKNOWN, columns='["player2", "player1"]')
    preview = send(people_tournament(0, club=club), route="import/preview", data=later).data
    assert (preview["columns"], preview["skip_rows"]) == (["player2", "player1", "ignore"], 3)
    assert send(people_tournament(0), UNKNOWN).status_code == 400
    assert send(people_tournament(0, "melee", club=club), UNKNOWN).status_code == 400


def test_remembered_choices_go_with_their_club(tournament):
    send(tournament, UNKNOWN, columns='["player1", "player2"]')
    club = tournament.club
    tournament.delete()
    assert club.saved_columns.count() == 1
    delete_club(None, club)
    assert not SavedColumns.objects.exists()


def test_skipped_entries_are_not_remembered_as_a_header(tournament):
    assert send(tournament, skip_rows=2).data["created"] == 2
    assert send(people_tournament(0, club=tournament.club)).data["created"] == 3


@pytest.mark.parametrize(
    "columns",
    ['["captain"]', '["team", "ignore", "ignore", "pair"]', '"team"', "[1]", "[[]]", "team,pair"],
)
def test_bad_roles(tournament, columns):
    assert list(send(tournament, columns=columns).data) == ["columns"]


def test_rows_can_be_left_out(tournament):
    refused = send(tournament, "refuse-no-partner.csv").json()
    assert refused["rows_left_out"] == [{"row": 3, "reason": "Zoé O'Neil has no partner."}]
    taken = send(tournament, "refuse-no-partner.csv", leave_out=True).json()
    assert (taken["created"], taken["rows_left_out"]) == (2, refused["rows_left_out"])


def test_another_sheet_can_be_chosen(tournament):
    book = write_xlsx({"Old": [["Ed Roo", "Bo Li"]], "New": [["Jo Ma", "Al Roy"]]})
    send(tournament, data=book, sheet="New")
    assert entered(tournament) == [("", {"Jo Ma", "Al Roy"})]


def test_accents_that_look_wrong_are_asked_about(tournament):
    mixed = "Zoé Roy,Bo Li\n".encode() + "Noël Naud,Léon Lamy\n".encode("cp1252")
    assert "look wrong" in send(tournament, data=mixed).data["encoding"][0]
    send(tournament, data="Hélène Dupré,Bo Li".encode("cp850"), encoding="cp850")
    assert entered(tournament) == [("", {"Hélène Dupré", "Bo Li"})]


def test_a_mac_list_with_one_accent_is_asked_about(tournament):
    assert "No‘l Roux" in send(tournament, "cases/entries-mac.csv").data["encoding"][0]
    send(tournament, "cases/entries-mac.csv", encoding="macintosh")
    assert entered(tournament)[0] == ("", {"Noël Roux", "Guy Vidal"})


def test_the_page_shows_a_name_in_each_encoding(tournament, client):
    client.force_login(make_user(club=tournament.club))
    url = f"/tournaments/{tournament.pk}/import/"
    file = SimpleUploadedFile("list.csv", "Jiří Dvořák;Bo Li".encode("cp1250"))
    asked = client.post(url, {"file": file})
    assert "look wrong" in asked.text and "Jiří Dvořák (Windows-1250)" in asked.text
    answer = {name: asked.context[name] for name in ("kept", "shown", "shown_encoding")}
    shown = client.post(url, {**answer, "encoding": "cp1250", "confirm": ""})
    assert "Check the accents: Jiří Dvořák." in shown.text and not tournament.entries.exists()
    answer = {name: shown.context[name] for name in answer}
    client.post(url, {**answer, "encoding": "cp1250", "confirm": ""})
    assert entered(tournament) == [("", {"Jiří Dvořák", "Bo Li"})]
