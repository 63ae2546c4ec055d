import pytest

from tests.support.factories import api_client, make_club, make_player, make_user

pytestmark = pytest.mark.django_db


@pytest.fixture
def club():
    club = make_club()
    for name in "Zoé O'Neil", "Émile Cœur", "Fred Roy":
        make_player(club, name)
    return club


@pytest.fixture
def api(club):
    return api_client(make_user(club=club))


def listed(client, club, **query):
    answer = client.get(f"/api/v1/clubs/{club.pk}/players/", query)
    return [player["name"] for player in answer.data["results"]]


def test_order_and_search_ignore_accents(club, api):
    assert listed(api, club) == ["Émile Cœur", "Fred Roy", "Zoé O'Neil"]
    assert listed(api, club, search="coeur EMILE") == ["Émile Cœur"]
    assert listed(api, club, search="%\x00") == []


@pytest.mark.parametrize(("display", "first"), [("initials", "Z. O."), ("hidden", "Player ")])
def test_hidden_names_leak_by_neither_list_order_nor_search(club, api, client, display, first):
    api.patch(f"/api/v1/clubs/{club.pk}/", {"name_display": display})
    outsider = api_client(make_user(club=make_club()))
    assert listed(outsider, club)[0].startswith(first)
    assert listed(outsider, club, search="Zoé") == []
    assert "Zoé" not in outsider.get(f"/api/v1/players/{club.players.earliest('pk').pk}/").text
    assert "Zoé" not in client.get(f"/clubs/{club.pk}/players/").text
    assert "Zoé O'Neil" in listed(api_client(make_user(club=club, role="member")), club)


def test_names_are_noindex_until_the_club_says_otherwise(club, api, client):
    assert "noindex" in client.get(f"/clubs/{club.pk}/players/").text
    api.patch(f"/api/v1/clubs/{club.pk}/", {"indexable": True})
    assert "noindex" not in client.get(f"/clubs/{club.pk}/players/").text


def test_a_namesake_has_to_be_confirmed(club, api):
    url = f"/api/v1/clubs/{club.pk}/players/"
    assert api.post(url, {"name": "fred  ROY"}).data["code"] == "namesake"
    assert api.post(url, {"name": "Fred Roy", "namesake": True}).status_code == 201
    assert listed(api, club, search="fred") == ["Fred Roy", "Fred Roy"]


def test_the_page_asks_about_a_namesake_only_when_there_is_one(club, client):
    client.force_login(make_user(club=club))
    url = f"/clubs/{club.pk}/players/"
    assert "namesake" not in client.get(url).text
    assert 'name="namesake"' in client.post(url, {"name": "Fred Roy"}).text
    assert client.post(url, {"name": "Fred Roy", "namesake": "on"}).status_code == 302


def test_renaming_and_linking_are_all_or_nothing(club, api):
    zoe, emile, _fred = (f"/api/v1/players/{player.pk}/" for player in club.players.order_by("pk"))
    member = make_user(club=club, role="member")
    assert list(api.patch(zoe, {"name": "Zoé Roy", "user": make_user().pk}).data) == ["user"]
    assert api.get(zoe).data["name"] == "Zoé O'Neil"
    assert api.patch(zoe, {"name": "Zoé Roy", "user": member.pk}).data["user"] == member.pk
    assert listed(api, club, search="zoe roy") == ["Zoé Roy"]
    assert api_client().get(zoe).data["user"] is None
    assert api.patch(emile, {"user": member.pk}).status_code == 409
    assert api.patch(zoe, {"user": None}).data["user"] is None


@pytest.mark.parametrize("body", [{"time_zone": "../etc"}, {"name": "\u200b"}, {"name_display": 1}])
def test_bad_club_settings_name_the_field(club, api, body):
    answer = api.patch(f"/api/v1/clubs/{club.pk}/", body)
    assert (answer.status_code, list(answer.data)) == (400, list(body))
