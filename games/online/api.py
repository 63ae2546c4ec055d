"""The API routes of an online table."""

from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import status, viewsets
from rest_framework.decorators import action
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from clubs.access import require_member
from clubs.models import Club, User
from clubs.privacy import names_for
from common.api import EventsView, events_schema, validated
from common.errors import Invalid
from common.topics import EventStream, Topic
from games.actions import tables
from games.actions.review import request_table_review
from games.actions.table_play import hint_at, play_at, set_presence
from games.api.review import ReviewSerializer
from games.models import Seat, Table
from games.online import api_shapes as shapes
from games.online.prepared import PlayResponse
from games.online.results import table_record
from games.online.seats import Seats, names_at, require_seat, seat_held, seats_of
from games.online.state import table_state
from games.requesters import requester_of

TABLES = Topic(lambda ids: Table.objects.filter(pk__in=ids).values_list("pk", "revision"))
SEAT_TOKEN = OpenApiParameter(
    "Seat-Token", location="header", description="From `sit`. An account's own seat needs none."
)
REVISION = OpenApiParameter(
    "revision", int, description="From an event. The answer is at this revision or a later one."
)


@extend_schema(parameters=[SEAT_TOKEN], responses=shapes.TableSerializer)
class TableViewSet(viewsets.GenericViewSet[Table]):
    """A table at which people play on the site. It needs no account."""

    permission_classes = [AllowAny]
    serializer_class = shapes.TableSerializer
    lookup_value_converter = "uuid"
    filter_backends = []

    def get_queryset(self) -> QuerySet[Table]:
        return Table.objects.all()

    @extend_schema(request=shapes.NewTableSerializer, responses={201: shapes.TableSerializer})
    def create(self, request: Request) -> Response:
        """Open a table. Only a member can open one in a club."""
        wanted = validated(shapes.NewTableSerializer, request)
        if wanted.get("club"):
            wanted["club"] = Club.objects.filter(pk=wanted["club"]).first()
            if wanted["club"] is None:
                raise Invalid("club", str(shapes.NO_SUCH_CLUB))
            require_member(request.user, wanted["club"])
        table = tables.open_table(self._actor, requester_of(request), **wanted)
        return Response(self._state(table, seats_of(table), None), status.HTTP_201_CREATED)

    @extend_schema(parameters=[REVISION])
    def retrieve(self, request: Request, pk: UUID) -> Response:
        """The table as the caller's seat, or a spectator, may see it."""
        table = self.get_object()
        seats = seats_of(table)
        find = require_seat if self._token else seat_held
        state = self._state(table, seats, find(seats, self._token, request.user))
        return Response(state, headers={"Cache-Control": "no-store"})

    @extend_schema(request=shapes.SitSerializer, responses=shapes.SeatedSerializer)
    @action(detail=True, methods=["post"])
    def sit(self, request: Request, pk: UUID) -> Response:
        """Take a seat, or one that is kept for the caller. Play starts when the last is taken."""
        table = self.get_object()
        wanted = validated(shapes.SitSerializer, request)
        seat = tables.sit(self._actor, table, token=self._token, **wanted)
        return Response({**self._state(table, seats_of(table), seat), "token": seat.token})

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def leave(self, request: Request, pk: UUID) -> Response:
        """Give up the caller's seat, before play starts. A tournament's stays theirs."""
        table, _seats, seat = self._seated()
        tables.leave_seat(table, seat.seat)
        return Response(self._state(table, seats_of(table), None))

    @extend_schema(request=shapes.SeatBotSerializer)
    @action(detail=True, methods=["post"])
    def bots(self, request: Request, pk: UUID) -> Response:
        """Give a free seat to a house bot. The caller must have a seat."""
        table, _seats, seat = self._seated()
        tables.seat_bot(table, **validated(shapes.SeatBotSerializer, request))
        return Response(self._state(table, seats_of(table), seat))

    @extend_schema(request=shapes.TablePlaySerializer)
    @action(detail=True, methods=["post"])
    def play(self, request: Request, pk: UUID) -> Response:
        """Play a card. It is stored before the answer is sent."""
        table, seats, seat = self._seated()
        play_at(table, seats, seat.seat, **validated(shapes.TablePlaySerializer, request))
        return PlayResponse(self._state(table, seats, seat), table, seats, seat)

    @extend_schema(request=shapes.PresenceSerializer)
    @action(detail=True, methods=["post"])
    def presence(self, request: Request, pk: UUID) -> Response:
        """Say that the caller is away from the table, or is back."""
        table, _seats, seat = self._seated()
        set_presence(table, seat.seat, **validated(shapes.PresenceSerializer, request))
        return Response(self._state(table, seats_of(table), seat))

    @extend_schema(responses=shapes.TableHintSerializer)
    @action(detail=True)
    def hint(self, request: Request, pk: UUID) -> Response:
        """The card that a house bot would play. 409 in a match that counts."""
        table, _seats, seat = self._seated()
        return Response({"card": hint_at(table, seat.seat)})

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def rematch(self, request: Request, pk: UUID) -> Response:
        """Sit at the next table, where each player has the same seat and the same token."""
        table, _seats, seat = self._seated()
        again = tables.rematch(requester_of(request), table, seat)
        return Response(self._state(again, seats_of(again), seat))

    @extend_schema(responses=OpenApiTypes.OBJECT)
    @action(detail=True)
    def record(self, request: Request, pk: UUID) -> Response:
        """The match record. 409 until the cards may be shown."""
        table = self.get_object()
        return Response(table_record(table, names_for(request.user, table.club)).to_json())

    @extend_schema(request=None, responses=ReviewSerializer)
    @action(detail=True, methods=["post"])
    def review(self, request: Request, pk: UUID) -> Response:
        """Ask for expert's review of a finished table. Ask again to see how far it has got."""
        review = request_table_review(requester_of(request), self.get_object())
        return Response(ReviewSerializer(review).data)

    @property
    def _actor(self) -> User | None:
        return self.request.user if isinstance(self.request.user, User) else None

    @property
    def _token(self) -> str:
        return self.request.headers.get("Seat-Token", "")

    def _seated(self) -> tuple[Table, Seats, Seat]:
        table = self.get_object()
        seats = seats_of(table)
        return table, seats, require_seat(seats, self._token, self.request.user)

    def _state(self, table: Table, seats: Seats, own: Seat | None) -> dict[str, Any]:
        return table_state(table, seats, own, names_at(table, own, self.request.user))


class TableEvents(EventsView):
    @events_schema
    def get(self, request: Request, pk: UUID) -> EventStream:
        """One event at each change. It carries the table's revision, and nothing else."""
        return EventStream(TABLES, pk, anyone=True)
