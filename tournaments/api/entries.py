"""API routes for a tournament's entries."""

from collections.abc import Mapping, Sequence

from django.core.exceptions import PermissionDenied
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import generics, permissions, status, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from clubs.access import can_organise, require_organiser, require_user
from clubs.models import User
from clubs.privacy import viewer_context
from clubs.throttling import address_of
from common.addresses import absolute_url
from common.api import checked, validated
from common.errors import Invalid
from games.models import BotVersion
from tournaments.access import find_tournament, require_registrant, require_withdrawer
from tournaments.actions import attendance, entries, entry_changes
from tournaments.api import entry_shapes as shapes
from tournaments.consequences import Consequence
from tournaments.details import DETAILS, Details
from tournaments.models import Entry
from tournaments.routes import with_consequences

ENTRIES = Entry.objects.with_players().select_related("tournament__club")


def entry_answer(
    request: Request, entry: Entry, code: int = status.HTTP_200_OK, also: Sequence[Consequence] = ()
) -> Response:
    context = viewer_context(request.user, entry.tournament.club)
    answer = shapes.EntrySerializer(entry, context=context).data
    return Response(with_consequences(answer, also), code)


class TournamentEntries(generics.GenericAPIView[Entry]):
    serializer_class = shapes.EntrySerializer
    filter_backends = ()
    # Registering needs no account.
    permission_classes = (permissions.AllowAny,)

    @extend_schema(
        parameters=[shapes.EntryFilterSerializer], responses=shapes.EntrySerializer(many=True)
    )
    def get(self, request: Request, pk: int) -> Response:
        tournament = find_tournament(pk)
        rows = Entry.objects.with_players().filter(tournament=tournament).order_by("id")
        if "number" in (asked := checked(shapes.EntryFilterSerializer, request.query_params)):
            rows = rows.filter(number=asked["number"])
        context = viewer_context(request.user, tournament.club)
        page = shapes.EntrySerializer(self.paginate_queryset(rows), many=True, context=context)
        return self.get_paginated_response(page.data)

    @extend_schema(request=shapes.NewEntrySerializer, responses={201: shapes.AddedEntrySerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Add an entry, as an organiser. Where teams register themselves, anybody can.

        Entering bots takes an account. A team that registers gets its private `link` and `token`.
        """
        tournament = find_tournament(pk)
        organises = can_organise(request.user, tournament.club)
        if not organises and not tournament.self_registration:
            raise PermissionDenied(_("Only this club's organisers can do that."))
        given = validated(shapes.NewEntrySerializer, request)
        players, name = given.get("players", []), given["name"]
        details = Details(**{field: given[field] for field in DETAILS if field in given})
        link = {}
        if "bots" in given or (tournament.for_bots and not players):
            author, versions = require_user(request.user), _versions(given.get("bots", []))
            if unused := _filled(given, "players", "starting_score", *DETAILS):
                raise entries.unused_refusal(unused)
            entry = entries.enter_bots(author, tournament, versions, name)
        elif organises:
            actor = require_user(request.user)
            score, checked_in = given["starting_score"], given["checked_in"]
            entry = entries.add_entry(actor, tournament, players, name, score, checked_in, details)
        else:
            if reserved := _filled(given, "starting_score", "checked_in", "note", "paid"):
                raise Invalid(reserved, _("Only an organiser can set this."))
            user = request.user if isinstance(request.user, User) else None
            own = details.affiliation, details.contact
            entry = entries.register(user, tournament, players, name, address_of(request), *own)
            link = {"token": entry.token, "link": absolute_url(request, entry.private_path)}
        answer = entry_answer(request, entry, status.HTTP_201_CREATED, entry.consequences)
        answer.data |= link
        return answer


class TournamentEntry(generics.GenericAPIView[Entry]):
    serializer_class = shapes.EntrySerializer

    def get(self, request: Request, pk: int, entry: int) -> Response:
        return entry_answer(request, get_object_or_404(ENTRIES, tournament=pk, pk=entry))


class EntryViewSet(viewsets.GenericViewSet[Entry]):
    queryset = ENTRIES
    serializer_class = shapes.EntrySerializer
    filter_backends = ()
    lookup_value_converter = "int"

    def retrieve(self, request: Request, pk: int) -> Response:
        return entry_answer(request, self.get_object())

    @extend_schema(request=shapes.EntryChangesSerializer)
    def partial_update(self, request: Request, pk: int) -> Response:
        actor, entry = self._organised()
        changes = validated(shapes.EntryChangesSerializer, request, partial=True)
        also = entry_changes.update_entry(actor, entry, **changes)
        return entry_answer(request, entry, also=also)

    def destroy(self, request: Request, pk: int) -> Response:
        """Remove an entry that has not been paired."""
        entry_changes.remove_entry(*self._organised())
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(request=shapes.WithdrawalSerializer)
    @action(detail=True, methods=["post"])
    def withdraw(self, request: Request, pk: int) -> Response:
        """Withdraw an entry, as an organiser, or before round 1 as the account that entered it."""
        entry = self.get_object()
        actor = require_withdrawer(request.user, entry)
        stand_in = validated(shapes.WithdrawalSerializer, request).get("stand_in")
        also = attendance.withdraw(actor, entry, stand_in)
        return entry_answer(request, entry, also=also)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def reinstate(self, request: Request, pk: int) -> Response:
        actor, entry = self._organised()
        also = attendance.reinstate(actor, entry)
        return entry_answer(request, entry, also=also)

    @extend_schema(request=shapes.ReplacementSerializer)
    @action(detail=True, methods=["post"])
    def replace(self, request: Request, pk: int) -> Response:
        """Replace one of its players. The entry keeps its score."""
        actor, entry = self._organised()
        given = validated(shapes.ReplacementSerializer, request)
        leaving = next((p for p in entry.players if p.pk == given["leaving"]), None)
        if leaving is None:
            raise Invalid("leaving", _("That player is not in this entry."))
        coming, from_round = given["coming"], given.get("from_round")
        also = entry_changes.replace_player(actor, entry, leaving, coming, from_round)
        return entry_answer(request, entry, also=also)

    @extend_schema(request=None, responses=shapes.PrivateLinkSerializer)
    @action(detail=True, methods=["get", "post"])
    def link(self, request: Request, pk: int) -> Response:
        """The entry's private link, for an organiser or the account that registered it.

        An organiser's POST makes a new one, and the old one stops working.
        """
        entry = self.get_object()
        require_registrant(request.user, entry)
        if request.method == "POST":
            entry_changes.renew_link(require_organiser(request.user, entry.tournament.club), entry)
        url = absolute_url(request._request, entry.private_path)
        return Response({"url": url, "token": entry.token})

    def _organised(self) -> tuple[User, Entry]:
        entry = self.get_object()
        return require_organiser(self.request.user, entry.tournament.club), entry


def _filled(given: Mapping[str, object], *fields: str) -> str | None:
    """The first of these fields that was sent with a value."""
    return next((field for field in fields if given.get(field)), None)


def _versions(ids: list[int]) -> list[BotVersion]:
    versions = BotVersion.objects.select_related("bot", "player").in_bulk(ids)
    if unknown := [pk for pk in ids if pk not in versions]:
        raise Invalid("bots", _("There is no bot %(id)d.") % {"id": unknown[0]})
    return [versions[pk] for pk in ids]
