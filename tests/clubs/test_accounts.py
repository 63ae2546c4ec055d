import re

import pytest
from django.test import Client
from rest_framework.test import APIClient

from clubs.accounts.actions import create_account, update_account
from clubs.models import User
from common.errors import Conflict
from tests.support.factories import api_client, make_club, make_player, make_user

pytestmark = pytest.mark.django_db
PASSWORD = "seven of spades"


def sign_up(client, **changes):
    data = {"username": "Hélène", "password": PASSWORD, "again": PASSWORD, **changes}
    return client.post("/accounts/signup/", data)


def me(token):
    return APIClient().get("/api/v1/me/", HTTP_AUTHORIZATION=f"Token {token}")


def test_signing_up_logs_in_an_ordinary_account(client):
    assert sign_up(client, admin="on", is_superuser="on").status_code == 302
    assert "Hélène" in client.get("/account/").text
    assert not User.objects.get().is_superuser


@pytest.mark.parametrize(
    ("changes", "field"),
    [
        ({"username": "ZOE\u0301"}, "username"),
        ({"username": "two words"}, "username"),
        ({"password": "password", "again": "password"}, "password"),
        ({"again": "another one"}, "again"),
        ({"email": "nowhere"}, "email"),
    ],
)
def test_a_bad_sign_up_names_the_field(client, changes, field):
    make_user("Zoé")
    assert list(sign_up(client, **changes).context["form"].errors) == [field]
    assert User.objects.count() == 1


def test_closed_sign_up(client, settings):
    settings.OPEN_SIGNUP = False
    body = {"username": "bo", "password": PASSWORD}
    assert sign_up(client).status_code == 403
    assert api_client().post("/api/v1/users/", body).status_code == 401
    assert api_client(make_user(admin=True)).post("/api/v1/users/", body).status_code == 201


@pytest.mark.parametrize(
    ("wanted", "reached"),
    [
        ("/account/", "/account/"),
        ("//example.org/", "/clubs/"),
        ("/\\example.org", "/clubs/"),
        ("logout", "/clubs/"),
    ],
)
def test_logging_in_leads_only_to_this_site(client, wanted, reached):
    create_account(None, "bo", PASSWORD)
    data = {"username": " Bo", "password": PASSWORD}
    assert client.post("/accounts/login/", data, query_params={"next": wanted}).url == reached


def test_a_token_is_shown_once_replaced_and_revoked(client):
    client.force_login(make_user())
    first, second = (
        re.search('"([0-9a-f]{40})"', client.post("/account/token/").text)[1] for _ in "12"
    )
    assert (me(first).status_code, me(second).status_code) == (401, 200)
    assert second not in client.get("/account/token/").text
    client.post("/account/token/revoke/")
    assert me(second).status_code == 401


def test_changing_a_password_needs_the_old_one_and_logs_other_devices_out(client):
    user, other = create_account(None, "bo", PASSWORD), Client()
    client.force_login(user)
    other.force_login(user)
    new = {"password": "eight of hearts", "again": "eight of hearts"}
    page = client.post("/account/password/", {"current_password": "wrong", **new})
    assert list(page.context["form"].errors) == ["current_password"]
    client.post("/account/password/", {"current_password": PASSWORD, **new})
    assert (client.get("/account/").status_code, other.get("/account/").status_code) == (200, 302)


def test_a_suspended_account_loses_its_session_token_and_login(client):
    user = create_account(None, "bo", PASSWORD)
    client.force_login(user)
    api = api_client(user)
    update_account(make_user(admin=True), user, active=False)
    assert client.get("/account/").status_code == 302
    assert api.get("/api/v1/me/").status_code == 401
    login = api_client().post("/api/v1/login/", {"username": "bo", "password": PASSWORD})
    assert login.status_code == 400


@pytest.mark.parametrize("change", [{"admin": False}, {"active": False}])
def test_the_last_admin_stays(change):
    admin = make_user(admin=True)
    with pytest.raises(Conflict, match="only admin"):
        update_account(admin, admin, **change)


def test_closing_an_account_erases_it_but_never_orphans_a_club():
    user, club = create_account(None, "helene", PASSWORD, "h@example.org"), make_club()
    club.memberships.create(user=user, role="organiser")
    player = make_player(club)
    user.players.add(player)
    api, body = api_client(user), {"current_password": PASSWORD}
    assert api.post("/api/v1/me/close/", body).status_code == 409
    organiser = make_user(club=club)
    assert api.post("/api/v1/me/close/", body).status_code == 204
    user.refresh_from_db()
    assert (user.username, user.email, user.is_active) == (f"#{user.pk}", "", False)
    assert not user.players.exists() and not user.memberships.exists()
    assert "helene" not in api_client(organiser).get(f"/api/v1/clubs/{club.pk}/audit/").text
