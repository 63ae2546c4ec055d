"""The ties for a place in the bracket, and the organiser's order for one."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from common.api import validated
from tournaments.actions.ties import order_tie
from tournaments.consequences import Consequence
from tournaments.history.loading import History
from tournaments.models import Tournament
from tournaments.routes import EntryIdsSerializer, also_field, organised, with_consequences


class TieSerializer(serializers.Serializer[Any]):
    pool = serializers.IntegerField()
    entries = serializers.ListField(child=serializers.IntegerField(), help_text="Best first.")
    places = serializers.IntegerField(help_text="How many of them qualify.")
    is_chosen = serializers.BooleanField(help_text="False while the seeding gives the order.")


class TiesSerializer(serializers.Serializer[Any]):
    ties = TieSerializer(many=True)
    also = also_field()


class Ties(generics.GenericAPIView[Any]):
    serializer_class = TiesSerializer
    filter_backends = ()

    def get(self, request: Request, pk: int) -> Response:
        """Once the pools are over: the entries level on everything whose order matters."""
        _actor, tournament = organised(request, pk)
        return _answer(tournament)

    @extend_schema(request=EntryIdsSerializer)
    def put(self, request: Request, pk: int) -> Response:
        """Put the entries of one tie in order, best first."""
        actor, tournament = organised(request, pk)
        order = validated(EntryIdsSerializer, request)["entries"]
        return _answer(tournament, order_tie(actor, tournament, order))


def _answer(tournament: Tournament, also: Sequence[Consequence] = ()) -> Response:
    ties = [asdict(tie) for tie in tournament.rules.ties(History.of(tournament))]
    return Response(with_consequences({"ties": ties}, also))
