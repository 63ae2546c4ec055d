"""What the front repeats without Django, and to whom."""

import time

import pytest
from django.test import Client

from clubs.accounts.actions import make_token
from clubs.models import Membership
from sixtyfive.server.front import cache
from tests.support import factories, tournaments
from tournaments.history.loading import History
from tournaments.rounds.actions import pair_next_round

POLL = {"X-Live": "1"}


@pytest.fixture
def tournament(transactional_db):
    tournament = tournaments.people_tournament(4)
    tournament.entries.update(name="")
    tournament.club.players.filter(name="A 1").update(name="Mara Quill")
    pair_next_round(None, tournament)
    return tournament


def session_of(user):
    client = Client()
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return {"sessionid": client.cookies["sessionid"].value}


def hide_names(club):
    """As another process would: the front is told nothing."""
    club.name_display = "hidden"
    club.save()
    time.sleep(cache.EVERY)


@pytest.mark.parametrize("path", ["/tournaments/{}/", "/api/v1/tournaments/{}/standings/"])
def test_a_repeated_answer_is_the_same_and_skips_django(front, tournament, reached_django, path):
    url = path.format(tournament.pk)
    first, second = front.get(url), front.get(url)
    assert second.text == first.text and "Mara Quill" in first.text
    assert {**second.headers, "date": ""} == {**first.headers, "date": ""}
    assert front.get(url, headers={"If-None-Match": first.headers["ETag"]}).status_code == 304
    assert reached_django == [url]


def test_languages_polls_and_encodings_are_kept_apart(front, tournament):
    url = tournament.get_absolute_url()
    for _ in range(2):
        assert 'lang="en">' in front.get(url).text
        assert 'lang="fr">' in front.get(url, headers={"Accept-Language": "fr"}).text
        assert 'lang="fr">' in front.get(url, cookies={"django_language": "fr"}).text
        assert 'lang="en">' in front.get(url, cookies={"django_language": "en"}).text
        assert front.get(url + "?lang=fr").cookies["django_language"] == "fr"
        assert "<html" not in front.get(url, headers=POLL).text
        assert "<html" in front.get(url, headers={"X_Live": "1"}).text
        assert "content-encoding" not in front.get(url, headers={"Accept-Encoding": ""}).headers
        assert front.get(url, headers={"Host": "elsewhere.example"}).status_code == 400


def test_whoever_has_just_saved_sees_it(front, tournament):
    token = make_token(factories.make_user(club=tournament.club))
    url = f"/api/v1/tournaments/{tournament.pk}/standings/"
    for done, match in enumerate(tournaments.unplayed(tournament), 1):
        front.get(url)
        saved = front.request(
            "PUT",
            f"/api/v1/matches/{match.pk}/result/",
            json={"victory_points": [5, 3]},
            headers={"Authorization": f"Token {token}"},
        )
        assert saved.ok
        assert sum(row["won"] for row in front.get(url).json()["results"]) == done
    assert front.get(url, headers={"Authorization": "Token wrong"}).status_code == 401


@pytest.mark.parametrize("headers", [{}, POLL])
def test_hidden_names_reach_members_alone(front, tournament, headers):
    member = factories.make_user(club=tournament.club, role="member")
    viewers = [session_of(member), session_of(factories.make_user()), {}]

    def who_sees_names():
        url = tournament.get_absolute_url()
        return ["Mara Quill" in front.get(url, cookies=c, headers=headers).text for c in viewers]

    assert who_sees_names() == [True, True, True]
    hide_names(tournament.club)
    assert who_sees_names() == who_sees_names() == [True, False, False]
    Membership.objects.filter(user=member).delete()
    assert who_sees_names() == [False, False, False]


def test_one_members_page_is_never_anothers(front, tournament):
    users = [factories.make_user(club=tournament.club) for _ in range(2)]
    url = tournament.get_absolute_url()
    pages = [front.get(url, cookies=session_of(user)).text for user in users]
    assert users[0].username in pages[0] and users[0].username not in pages[1]
    assert users[0].username not in front.get(url).text


@pytest.mark.parametrize(
    "spellings",
    [
        ["/tournaments/{}/wall/?x=0", "/tournaments/{}/wall/?x=1", "/tournaments/00{}/wall/"],
        ["/tournaments/{}/?spelling=1", "/tournaments/0{}/", "/tournaments/{}/?lang=en"],
        [
            "/api/v1/tournaments/{}/standings/?page_size=1000&lang=en",
            "/api/v1/tournaments/{}/standings/?page=01&page_size=5000",
        ],
    ],
)
def test_a_page_is_built_once_however_it_is_spelt(client, tournament, monkeypatch, spellings):
    builds, build = [], History.of
    monkeypatch.setattr(History, "of", lambda *given: builds.append(1) or build(*given))
    pages = {client.get(path.format(tournament.pk)).content for path in spellings}
    assert len(builds) == len(pages) == 1
    assert b"spelling" not in pages.pop()


@pytest.mark.parametrize("path", ["/tournaments/{}/", "/rules/", "/static/css/tokens.css"])
def test_gzip_is_sent_only_where_its_weight_is_above_0(front, tournament, path):
    wanted = {"gzip;q=0.5, br": "gzip", "gzip;q=0": None, "br, gzip ; Q=0.00": None, "gzip": "gzip"}
    for accepted, coding in wanted.items():
        answer = front.get(path.format(tournament.pk), headers={"Accept-Encoding": accepted})
        assert answer.headers.get("Content-Encoding") == coding, accepted


def test_if_none_match_takes_a_list_a_strong_tag_and_a_star(front, tournament):
    path = f"/api/v1/tournaments/{tournament.pk}/standings/"
    etag = front.get(path).headers["ETag"]
    for tags in f'"other", {etag}', etag.removeprefix("W/"), "*":
        assert front.get(path, headers={"If-None-Match": tags}).status_code == 304
    assert front.get(path, headers={"If-None-Match": '"other", "more"'}).status_code == 200
