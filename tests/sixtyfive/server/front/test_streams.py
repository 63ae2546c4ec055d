import pytest
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.urls import include, path

from common.topics import EventStream, Topic
from tests.support import tournaments
from tests.support.fronting import Events
from tests.support.serving import wait_for
from tournaments.lock import raise_revision
from tournaments.models import Tournament

EVERY_CHANGE = Topic(
    lambda ids: Tournament.objects.filter(pk__in=ids).values_list("pk", "revision")
)


def own_stream(request, pk):
    if request.headers.get("Seat-Token") != "right":
        raise PermissionDenied
    return EventStream(EVERY_CHANGE, pk)


urlpatterns = [
    path("each/<int:pk>/", lambda request, pk: EventStream(EVERY_CHANGE, pk)),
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
    wait_for(lambda: front.server.front.streams.open == 0, 30)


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


def test_one_stream_too_many_is_ended_at_once(front, tournament):
    front.server.front.streams._limit = 1
    held = follow(front, tournament)
    assert list(follow(front, tournament)) == []
    raise_revision(tournament.pk)
    assert next(held)


def test_a_view_is_asked_for_each_stream_that_is_not_for_anyone(front, tournament):
    def status(token):
        return Events(front.port, f"/own/{tournament.pk}/", **{"Seat-Token": token}).response.status

    assert [status("right"), status("wrong")] == [200, 403]
