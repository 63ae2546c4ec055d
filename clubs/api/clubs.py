"""Clubs. Deleting one reaches into the other apps, so `tournaments` adds that method."""

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import generics, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from clubs.access import require_organiser, require_user
from clubs.actions.clubs import SETTINGS, create_club, update_club
from clubs.listing import find_clubs
from clubs.models import Club
from common.api_input import SEARCH, validated


class ClubSerializer(serializers.ModelSerializer[Club]):
    class Meta:
        model = Club
        fields = ["id", *SETTINGS]


@extend_schema_view(get=extend_schema(parameters=[SEARCH]))
class ClubList(generics.ListAPIView[Club]):
    serializer_class = ClubSerializer

    def get_queryset(self) -> QuerySet[Club]:
        return find_clubs(self.request.query_params.get("search", ""))

    @extend_schema(responses={201: ClubSerializer})
    def post(self, request: Request) -> Response:
        """Create a club, and become its organiser."""
        club = create_club(require_user(request.user), **validated(ClubSerializer, request))
        return Response(ClubSerializer(club).data, status.HTTP_201_CREATED)


class ClubSettings(APIView):
    serializer_class = ClubSerializer

    def get(self, request: Request, pk: int) -> Response:
        return Response(ClubSerializer(get_object_or_404(Club, pk=pk)).data)

    def patch(self, request: Request, pk: int) -> Response:
        club = get_object_or_404(Club, pk=pk)
        actor = require_organiser(request.user, club)
        update_club(actor, club, **validated(ClubSerializer, request, partial=True))
        return Response(ClubSerializer(club).data)


def organised_club(request: Request, pk: int) -> Club:
    club = get_object_or_404(Club, pk=pk)
    require_organiser(request.user, club)
    return club
