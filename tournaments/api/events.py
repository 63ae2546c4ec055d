"""The API's stream of a tournament's changes."""

from rest_framework.request import Request

from common.api import EventsView, events_schema
from common.topics import EventStream
from tournaments.caching import TOURNAMENTS


class TournamentEvents(EventsView):
    @events_schema
    def get(self, request: Request, pk: int) -> EventStream:
        """Server-sent events. Each says that the tournament has changed: `{"revision": 12}`."""
        return EventStream(TOURNAMENTS, pk, anyone=True)
