"""API routes that list, create and run tournaments."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.http import StreamingHttpResponse
from django.utils import timezone
from django.utils.translation import gettext as _
from django_filters import rest_framework as filters
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import status, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from clubs.access import require_organiser
from clubs.models import Club
from common.api_input import validated
from common.downloads import attachment
from common.errors import Invalid
from tournaments.actions import ending, entry_changes, setup
from tournaments.api import tournament_shapes as shapes
from tournaments.api.fields import IdFilter, organised
from tournaments.finding import find_tournament
from tournaments.history.cards import public_records
from tournaments.models import Tournament
from tournaments.telling import with_consequences


class TournamentFilter(filters.FilterSet):  # type: ignore[misc]
    club = IdFilter()

    class Meta:
        model = Tournament
        fields = ("club", "kind", "format", "status")


@contextmanager
def _reading_options(club: Club) -> Iterator[None]:
    """Read options with times in the club's zone, and errors under the API's field names."""
    try:
        with timezone.override(club.zone):
            yield
    except Invalid as refusal:
        refusal.field = refusal.field.replace("planned_rounds", "rounds")
        raise


class TournamentViewSet(viewsets.ReadOnlyModelViewSet[Tournament]):
    queryset = Tournament.objects.order_by("-id")
    serializer_class = shapes.TournamentSerializer
    filterset_class = TournamentFilter
    lookup_value_converter = "int"

    @extend_schema(
        request=shapes.NewTournamentSerializer, responses={201: shapes.TournamentSerializer}
    )
    def create(self, request: Request) -> Response:
        club_id = validated(shapes.ClubIdSerializer, request)["club"]
        club = Club.objects.filter(pk=club_id).first()
        if club is None:
            raise Invalid("club", _("There is no club %(id)d.") % {"id": club_id})
        actor = require_organiser(request.user, club)
        with _reading_options(club):
            options = validated(shapes.OptionsSerializer, request)
            tournament = setup.create_tournament(actor, club, **options)
        return Response(self.get_serializer(tournament).data, status.HTTP_201_CREATED)

    @extend_schema(request=shapes.OptionsSerializer)
    def partial_update(self, request: Request, pk: int) -> Response:
        actor, tournament = organised(request, pk)
        with _reading_options(tournament.club):
            options = validated(shapes.OptionsSerializer, request, partial=True)
            also = setup.update_tournament(actor, tournament, **options)
        return Response(with_consequences(self.get_serializer(tournament).data, also))

    def destroy(self, request: Request, pk: int) -> Response:
        """Delete it with its entries and matches."""
        setup.delete_tournament(*organised(request, pk))
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(request=shapes.FinishSerializer)
    @action(detail=True, methods=["post"])
    def finish(self, request: Request, pk: int) -> Response:
        """End it before its last round. With its last result it ends by itself."""
        actor, tournament = organised(request, pk)
        options = validated(shapes.FinishSerializer, request)
        also = ending.finish_tournament(actor, tournament, **options)
        return Response(with_consequences(self.get_serializer(tournament).data, also))

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def reopen(self, request: Request, pk: int) -> Response:
        actor, tournament = organised(request, pk)
        ending.reopen_tournament(actor, tournament)
        return Response(self.get_serializer(tournament).data)

    @extend_schema(responses={(200, "application/x-ndjson"): OpenApiTypes.BINARY})
    @action(detail=True)
    def records(self, request: Request, pk: int) -> StreamingHttpResponse:
        """The records whose cards are public, one to a line, as `sixtyfive verify` reads them."""
        lines = (f"{record.to_line()}\n" for record in public_records(find_tournament(pk)))
        headers = attachment(f"tournament-{pk}.jsonl")
        return StreamingHttpResponse(lines, content_type="application/x-ndjson", headers=headers)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"], url_path="check-in")
    def check_in(self, request: Request, pk: int) -> Response:
        """Check in every entry that has not withdrawn."""
        actor, tournament = organised(request, pk)
        entry_changes.check_in_all(actor, tournament)
        return Response(self.get_serializer(tournament).data)

    @extend_schema(request=shapes.EntryIdsSerializer)
    @action(detail=True, methods=["put"])
    def seeding(self, request: Request, pk: int) -> Response:
        """Seed by hand, best first."""
        actor, tournament = organised(request, pk)
        order = validated(shapes.EntryIdsSerializer, request)["entries"]
        entry_changes.set_seeding(actor, tournament, order)
        return Response(self.get_serializer(tournament).data)
