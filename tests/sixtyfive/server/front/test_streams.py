import socket
from urllib.parse import urlencode

import pytest
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.urls import include, path

from common.topics import Topic
from tests.support import factories, tournaments
from tests.support.fronting import PATIENCE, Events, session_of
from tests.support.serving import wait_for
from tournaments.lock import raise_revision
from tournaments.models import Tournament

EVERY_CHANGE = Topic(
    lambda ids: Tournament.objects.filter(pk__in=ids).values_list("pk", "revision")
)


def own_stream(request, pk):
    if request.headers.get("Seat-Token") != "right":
        raise PermissionDenied
    return EVERY_CHANGE.events(pk)


urlpatterns = [
    path("each/<int:pk>/", lambda request, pk: EVERY_CHANGE.events(pk)),
    path("own/<int:pk>/", own_stream),
    path("", include("sixtyfive.urls")),
]
pytestmark = pytest.mark.urls(__name__)


@pytest.fixture
def tournament(transactional_db):
    return tournaments.people_tournament(2)


def follow(front, tournament):
    return Events(front.port, f"/api/v1/tournaments/{tournament.pk}/events/")


def test_every_follower_hears_of_a_commit_and_of_no_rollback(front, tournament):
    streams = [follow(front, tournament) for _ in range(30)]
    assert streams[0].response.headers["Content-Type"] == "text/event-stream"
    with transaction.atomic():
        raise_revision(tournament.pk)
        raise_revision(tournament.pk)
        transaction.set_rollback(True)
    raise_revision(tournament.pk)
    assert [next(events) for events in streams] == [{"revision": tournament.revision + 1}] * 30
    for events in streams:
        events.close()
    wait_for(lambda: front.server.front.streams.held.total == 0, 30)


def test_a_topic_with_no_pause_has_an_event_for_each_change(front, tournament):
    events = Events(front.port, f"/each/{tournament.pk}/")
    with transaction.atomic():
        for _ in range(3):
            raise_revision(tournament.pk)
    assert [next(events)["revision"] - tournament.revision for _ in range(3)] == [1, 2, 3]


def test_a_change_to_the_club_is_told_and_a_deletion_ends_the_stream(front, tournament):
    events = follow(front, tournament)
    tournament.club.save()
    assert next(events) == {"revision": tournament.revision}
    Tournament.objects.all().delete()
    assert list(events) == [{"revision": None}]
    assert Events(front.port, "/api/v1/tournaments/999/events/").response.status == 404


def test_stopping_the_site_ends_its_streams(front, tournament):
    events = follow(front, tournament)
    front.stop()
    assert list(events) == []


def test_when_streams_run_out_the_address_with_the_most_gives_up_its_oldest(front, tournament):
    front.server.front.streams.held.limit = 4
    address = f"/api/v1/tournaments/{tournament.pk}/events/"
    first = Events(front.port, address, source="127.0.0.2")
    greedy = [follow(front, tournament) for _ in range(6)]
    last = Events(front.port, address, source="127.0.0.3")
    for events in greedy[:4]:
        assert events.response.read().endswith(b"retry: 30000\n\n")
    raise_revision(tournament.pk)
    assert all(next(events) for events in (first, *greedy[4:], last))


def test_a_page_is_pushed_when_it_changes_and_not_for_another_change(front, tournament):
    events = Events(front.port, "/events/?page=/clubs/")
    assert events.response.read1() == b"retry: 2000\n\n"
    factories.make_user()
    assert events.response.read1() == b":\n\n"
    factories.make_club("A new club")
    assert next(events) == {} and "A new club" in front.get("/clubs/").text


def test_a_viewers_own_page_is_pushed_at_any_change(front, tournament):
    session = session_of(factories.make_user())
    events = Events(front.port, "/events/?page=/clubs/", Cookie=f"sessionid={session['sessionid']}")
    factories.make_club("A new club")
    assert next(events) == {}


@pytest.mark.parametrize(
    "page", ["", "nowhere", "/events/", "//é?é=%ff%00", "/api/v1/bots/dataset/"]
)
def test_any_address_can_be_followed_without_an_error(front, page):
    events = Events(front.port, f"/events/?{urlencode({'page': page})}")
    assert events.response.status == 200 and events.response.read1() == b"retry: 2000\n\n"


def test_a_view_is_asked_for_each_stream_that_depends_on_a_token(front, tournament):
    def status(token):
        return Events(front.port, f"/own/{tournament.pk}/", **{"Seat-Token": token}).response.status

    assert [status("right"), status("wrong")] == [200, 403]


def test_a_stream_ends_when_its_client_leaves_with_another_request_behind_it(front, tournament):
    held = front.server.front.streams.held
    with socket.create_connection(("127.0.0.1", front.port), PATIENCE) as client:
        client.sendall(
            2 * f"GET /each/{tournament.pk}/ HTTP/1.1\r\nHost: localhost\r\n\r\n".encode()
        )
        assert client.recv(12) == b"HTTP/1.1 200" and held.total == 1
    wait_for(lambda: held.total == 0, seconds=10)
