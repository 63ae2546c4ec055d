"""French beyond a page's fixed text: exports, mail, errors, dates and plurals."""

import io
from datetime import UTC, datetime

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse
from django.utils import translation
from openpyxl import load_workbook

from clubs.accounts.actions import create_account
from engine.problems import Problem
from games.cards import table_words
from sixtyfive.workers.work import drain
from tests.routes.world import World
from tests.support import factories, tournaments

pytestmark = pytest.mark.django_db
FRENCH = {"Accept-Language": "fr"}


@pytest.fixture
def world():
    return World()


@pytest.fixture
def organiser(world):
    client = Client(headers=FRENCH)
    client.force_login(world.organiser, "django.contrib.auth.backends.ModelBackend")
    return client


def test_a_workbook(world, organiser):
    content = organiser.get(
        reverse("tournament-export", args=[world.tournament.pk, "xlsx"])
    ).content
    book = load_workbook(io.BytesIO(content))
    assert book.sheetnames == ["Classement", "Résultats"]
    assert next(book["Classement"].values)[:4] == ("Rang", "Équipe", "Joueur 1", "Joueur 2")
    assert [row[10] for row in book["Résultats"].values] == [
        "Remarque",
        "À\xa0jouer",
        "À\xa0jouer",
        "Exempt",
    ]


def test_mail(settings, mailoutbox):
    settings.SENDS_MAIL, settings.SITE_URL = True, "http://testserver"
    create_account(None, "bo", "seven of spades", "bo@example.org")
    Client(headers=FRENCH).post(reverse("password-forgotten"), {"email": "bo@example.org"})
    drain()
    [mail] = mailoutbox
    assert mail.subject == "Votre mot de passe sixtyfive"
    assert "dans les deux heures\xa0:\n\nhttp://testserver/" in mail.body


def test_api_errors_of_ours_and_of_the_framework(world):
    api = factories.api_client(world.organiser)
    unknown_zone = {"name": "Atout", "time_zone": "Nulle/Part"}
    answer = api.post("/api/v1/clubs/", unknown_zone, format="json", headers=FRENCH)
    assert answer.json() == {"time_zone": ["Indiquez un fuseau horaire, par exemple Europe/Paris."]}
    answer = api.post("/api/v1/clubs/", {}, format="json", headers=FRENCH)
    assert answer.json()["name"] == ["Ce champ est obligatoire."]


def test_errors_from_code_without_django(world, organiser):
    file = SimpleUploadedFile("old.csv", b"date,a1,a2,b1,b2,score_a,score_b\n,A,B,C,D,5,3")
    page = organiser.post(reverse("history-import", args=[world.club.pk]), {"file": file})
    assert "Ligne 2\xa0: Il manque la date." in page.text
    with translation.override("fr"):
        assert Problem("empty").text(translation.gettext) == "Le fichier est vide."


def test_a_date_is_french_and_in_the_clubs_time_zone(world, organiser):
    world.club.time_zone = "Europe/Paris"
    world.club.save()
    start = datetime(2027, 7, 31, 22, 30, tzinfo=UTC)
    entry = tournaments.people_tournament(2, club=world.club, starts_at=start).entries.first()
    page = organiser.get(reverse("entry-link", args=[entry.token]))
    assert "commence le 1 août 2027 à 00:30" in page.text


def test_zero_and_one_are_singular():
    with translation.override("fr"):
        said = [
            translation.ngettext("%(count)d round", "%(count)d rounds", n) % {"count": n}
            for n in (0, 1, 2)
        ]
    assert said == ["0 ronde", "1 ronde", "2 rondes"]


def test_the_card_table_uses_a_french_pack():
    with translation.override("fr"):
        words = table_words()
    assert [words["ranks"][rank] for rank in "JQKA"] == ["V", "D", "R", "A"]
    assert words["cards"]["QH"] == "dame de cœur"
