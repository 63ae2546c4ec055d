"""A form that is sent twice acts once, and both answers show its success."""

import re
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from html import unescape

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client, RequestFactory
from django.urls import reverse

from clubs.models import ApiToken, AuditEvent, User
from common.forms import digest_of_form
from sixtyfive.middleware import act_once
from sixtyfive.models import Receipt
from tests.routes.walking import ROUTES, visits
from tests.support import factories, tournaments

FORMS = [r for r in ROUTES if r.method == "POST" and not r.name.startswith("api-")]
PASSWORD = {"password": "seven of spades", "again": "seven of spades"}


def browser(user=None):
    client = Client(enforce_csrf_checks=True)
    if user:
        client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return client


def open_form(client, path="/accounts/login/", **typed):
    page = client.get(path).content.decode()
    return {"csrfmiddlewaretoken": re.search(r'middlewaretoken" value="(\w+)', page)[1], **typed}


@pytest.mark.slow
@pytest.mark.django_db
@pytest.mark.parametrize("route", FORMS, ids=str)
def test_every_form_acts_once(route):
    for _role, world, url in visits(route, ["admin" if "admin" in route.who else min(route.who)]):
        client = browser(world.user)
        data = open_form(client, **route.data(world))
        first = client.post(url, deepcopy(data))
        events = AuditEvent.objects.count()
        second = client.post(url, data)
        assert (second.status_code, second.get("Location")) == (
            first.status_code,
            first.get("Location"),
        )
        assert first.status_code < 400
        assert AuditEvent.objects.count() == events


def test_clicks_at_once_make_one_account_and_each_is_logged_in(transactional_db):
    client = browser()
    data = open_form(client, username="ada", **PASSWORD)

    def click(_number):
        same = browser()
        same.cookies = deepcopy(client.cookies)
        try:
            return same.post(reverse("signup"), data, follow=True).content.decode()
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as clicks:
        pages = list(clicks.map(click, range(4)))
    assert all("Your account is ready." in page and "Log out" in page for page in pages)
    assert User.objects.count() == 1


def test_a_new_page_or_another_form_in_between_acts_again(db):
    club = factories.make_club()
    client, url = browser(factories.make_user(club=club)), reverse("club-members", args=[club.pk])
    first = open_form(client, role="member")
    for data, made in ((first, 1), (first, 1), (open_form(client, role="member"), 2), (first, 3)):
        client.post(url, data)
        assert club.invitations.count() == made


def test_a_refused_form_can_be_sent_again(db):
    tournament = tournaments.people_tournament(4, check_in=True)
    client = browser(factories.make_user(club=tournament.club))
    url, data = reverse("tournament-pair", args=[tournament.pk]), open_form(client, number=1)
    client.post(url, data)
    assert not tournament.rounds.exists()
    tournament.entries.update(checked_in=True)
    client.post(url, data)
    assert tournament.rounds.exists()


def test_a_repeat_of_a_form_that_never_ends_is_told_so(db, monkeypatch):
    monkeypatch.setattr(act_once, "MOST_SECONDS_WAITED", 0)
    client = browser()
    data = open_form(client, username="ada", **PASSWORD)
    client.post(reverse("signup"), data)
    Receipt.objects.update(location="")
    answer = client.post(reverse("signup"), data)
    assert answer.status_code == 409 and b"already been sent" in answer.content


def test_another_file_is_another_form_and_can_still_be_read():
    def sent(content):
        data = {"csrfmiddlewaretoken": "x", "file": SimpleUploadedFile("a.csv", content)}
        request = RequestFactory().post("/", data)
        return digest_of_form(request, "test"), request.FILES["file"].read()

    assert sent(b"a") == sent(b"a")
    assert sent(b"a")[0] != sent(b"b")[0] and sent(b"b")[1] == b"b"


def test_reloading_a_new_token_keeps_it_and_an_old_page_changes_nothing(db):
    client, url = browser(factories.make_user()), reverse("token")
    old = open_form(client)
    shown = {client.post(url, old).context["secret"] for _ in range(2)}
    assert [ApiToken.digest_of(secret) for secret in shown] == [ApiToken.objects.get().digest]
    newer = client.post(url, open_form(client)).context["secret"]
    assert b"revoked or replaced" in client.post(url, old).content
    assert ApiToken.objects.get().digest == ApiToken.digest_of(newer)


def test_reloading_a_password_link_keeps_it_and_never_revives_it(db):
    client = browser(factories.make_user(admin=True))
    url = reverse("user", args=[factories.make_user().pk])
    data = open_form(client, do="link")
    (link,) = {client.post(url, data).context["link"] for _ in range(2)}
    assert Client().get(link).status_code == 200
    client.post(url, open_form(client, do="revoke"))
    client.post(url, data)
    assert Client().get(link).status_code == 404


@pytest.mark.parametrize(
    ("origin", "typed", "is_offered"),
    [
        ("http://testserver", {"name": "Atout"}, True),
        ("http://elsewhere.example", {"name": "Atout"}, False),
        ("http://testserver", {"name": "Atout", "password": "x"}, False),
    ],
)
def test_only_the_sites_own_stale_form_is_offered_again(db, origin, typed, is_offered):
    client = browser(factories.make_user())
    answer = client.post(reverse("club-new"), typed, headers={"Origin": origin})
    assert (answer.status_code, "Atout" in answer.text) == (403, is_offered)


@pytest.mark.slow
@pytest.mark.django_db
@pytest.mark.parametrize("route", FORMS, ids=str)
def test_no_form_hides_an_error_or_loses_what_was_typed(route, settings):
    settings.SENDS_MAIL = True
    for _role, world, url in visits(route, ["admin" if "admin" in route.who else min(route.who)]):
        client = Client()
        client.force_login(world.user, "django.contrib.auth.backends.ModelBackend")
        blank = (client.get(url).context or {}).get("form")
        typed = {field.html_name: f"{field.name} {'?' * 500}" for field in blank or ()}
        typed.pop("forfeit", None)
        answer = client.post(url, typed)
        if typed and answer.status_code == 200 and (form := answer.context.get("form")):
            page = " ".join(unescape(answer.text).split())
            for errors in form.errors.values():
                assert all(" ".join(error.split()) in page for error in errors)
            boxes = [field for field in form if field.widget_type in ("text", "textarea")]
            sent = [box.html_name for box in boxes if box.html_name in form.data]
            assert [name for name in sent if typed[name] not in page] == []
