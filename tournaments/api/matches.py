"""API routes for matches and their results."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.utils.translation import gettext as _
from django_filters import rest_framework as filters
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import permissions, serializers, status, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from clubs.access import (
    require_admin,
    require_member,
    require_user,
)
from clubs.models import Club, User
from clubs.throttling import actor_of
from common.addresses import absolute_url
from common.api_input import checked, validated
from common.api_moments import MomentField
from common.errors import Invalid
from games.bots.access import visible_matches
from games.bots.results import OUTCOMES, finished_matches
from games.models import BotVersion, Match
from games.sheets import Sheet
from tournaments.actions import bot_matches, fixtures, friendlies, reports, results
from tournaments.api import match_shapes as shapes
from tournaments.api.fields import IdFilter
from tournaments.api.speakers import ENTRY_TOKEN, match_speaker, organiser_of
from tournaments.api.tournament_shapes import ClubIdSerializer
from tournaments.consequences import Consequence
from tournaments.friendlies import access
from tournaments.friendlies.api import (
    FRIENDLY_TOKEN,
    NewFriendlySerializer,
    RecordedFriendlySerializer,
    side_field,
)
from tournaments.history.cards import record_with_proof
from tournaments.telling import with_consequences


class MatchChangesSerializer(serializers.Serializer[Any]):
    """Changes to a match.

    `ns`, `ew` and `played_at` are for a friendly or an imported match.

    `scheduled_at` and `venue` are for a match of a tournament.
    """

    scheduled_at = MomentField(required=False, allow_null=True)
    venue = serializers.CharField(max_length=200, required=False, allow_blank=True)
    ns = side_field(required=False)
    ew = side_field(required=False)
    played_at = MomentField(required=False)


class MatchFilter(filters.FilterSet):  # type: ignore[misc]
    tournament = IdFilter("leg__pairing__round__tournament")
    round = IdFilter("leg__pairing__round__number")
    entry = IdFilter("leg__pairing__places__entry")
    team = IdFilter(method="with_team")
    club = IdFilter()
    bot = IdFilter(method="with_bot", help_text="The finished matches of this version of a bot.")
    outcome = filters.ChoiceFilter(
        choices=[(outcome, outcome) for outcome in OUTCOMES],
        method="with_outcome",
        help_text="With `bot`: how the match ended for that version.",
    )

    class Meta:
        model = Match
        fields = ("kind", "status")

    def with_team(self, matches: QuerySet[Match], name: str, team: int) -> QuerySet[Match]:
        return matches.filter(Q(ns=team) | Q(ew=team))

    def with_bot(self, matches: QuerySet[Match], name: str, pk: int) -> QuerySet[Match]:
        version, outcome = BotVersion.objects.filter(pk=pk).first(), self.data.get("outcome", "")
        return finished_matches(version, matches, outcome) if version else matches.none()

    def with_outcome(self, matches: QuerySet[Match], name: str, outcome: str) -> QuerySet[Match]:
        """Refuse an outcome that is given without a bot. `with_bot` does the filtering."""
        if not self.data.get("bot"):
            raise Invalid("outcome", _("Give the bot too."))
        return matches


class MatchViewSet(viewsets.GenericViewSet[Match]):
    queryset = Match.objects.order_by("id")
    serializer_class = shapes.MatchSerializer
    filterset_class = MatchFilter
    # A private link needs no account, so each action checks for itself.
    permission_classes = (permissions.AllowAny,)
    lookup_value_converter = "int"

    def get_queryset(self) -> QuerySet[Match]:
        return visible_matches(self.request.user).order_by("id")

    def list(self, request: Request) -> Response:
        # Skipping to a late page is quick on bare ids, and slow with ten tables joined.
        ids = self.paginate_queryset(self.filter_queryset(self.get_queryset()).only("id")) or []
        page = shapes.with_details(self.get_queryset().filter(pk__in=[match.pk for match in ids]))
        return self.get_paginated_response(shapes.matches_as_json(request.user, tuple(page)))

    def retrieve(self, request: Request, pk: int) -> Response:
        return self._answer(self.get_object())

    @extend_schema(request=NewFriendlySerializer, responses={201: RecordedFriendlySerializer})
    def create(self, request: Request) -> Response:
        """Record a friendly. An organiser's counts at once, and a member's is `reported`."""
        require_user(request.user)
        club = get_object_or_404(Club, pk=validated(ClubIdSerializer, request)["club"])
        actor = require_member(request.user, club)
        with timezone.override(club.zone):
            given = validated(NewFriendlySerializer, request)
        options = {k: given[k] for k in ("played_at", "target", "deals_per_match") if k in given}
        sheet = Sheet.from_json(given)
        match = friendlies.record_friendly(actor, club, given["ns"], given["ew"], sheet, **options)
        answer = {**self._answer(match).data, "token": None, "link": None}
        if not match.is_finished:
            answer["token"] = match.friendly.token
            answer["link"] = absolute_url(request, match.friendly.private_path)
        return Response(answer, status.HTTP_201_CREATED)

    @extend_schema(request=MatchChangesSerializer, parameters=[ENTRY_TOKEN])
    def partial_update(self, request: Request, pk: int) -> Response:
        """Schedule a tournament's match, or correct who played a friendly, or when.

        A team's change is a proposal, until the other team sends the same.
        """
        match = self.get_object()
        if access.stands_alone(match):
            editor = access.require_changer(request.user, match)
            friendlies.correct_match(editor, match, **self._changes(match, "ns", "ew", "played_at"))
            return self._answer(match)
        actor, entry = match_speaker(request, match)
        given = self._changes(match, "scheduled_at", "venue")
        if entry is None:
            fixtures.schedule(actor, match, **given)
        elif given.get("scheduled_at"):
            fixtures.propose(actor, match, entry, **given)
        else:
            raise Invalid("scheduled_at", _("Give a date and a time."))
        return self._answer(match)

    @extend_schema(parameters=[FRIENDLY_TOKEN])
    def destroy(self, request: Request, pk: int) -> Response:
        """Delete a friendly or an imported match. An opponent can, until it is confirmed."""
        match = self.get_object()
        if access.can_change(request.user, match) or access.is_recorder(request.user, match):
            friendlies.delete_match(access.require_changer(request.user, match), match)
        else:
            friendlies.decline_friendly(self._confirmer(match), match)
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(request=shapes.ResultSerializer, parameters=[ENTRY_TOKEN])
    @action(detail=True, methods=["put"])
    def result(self, request: Request, pk: int) -> Response:
        """An organiser's result counts at once. A player's is a report, to be confirmed."""
        match = self.get_object()
        if access.stands_alone(match):
            editor = access.require_changer(request.user, match)
            given = self._read(shapes.ResultSerializer, match)
            sheet, revision = Sheet.from_json(given), given.get("revision")
            friendlies.correct_result(editor, match, sheet, revision, given.get("played_at"))
            return self._answer(match)
        actor, entry = match_speaker(request, match)
        given = self._read(shapes.ResultSerializer, match)
        sheet, played_at = Sheet.from_json(given), given.get("played_at")
        if entry:
            reports.report_result(actor, match, entry, sheet, played_at)
            return self._answer(match)
        also = results.record_result(actor, match, sheet, given.get("revision"), played_at)
        return self._answer(match, also)

    @extend_schema(parameters=[shapes.RevisionSerializer], responses={200: shapes.MatchSerializer})
    @result.mapping.delete
    def clear_result(self, request: Request, pk: int) -> Response:
        match = self.get_object()
        actor = organiser_of(request, match)
        in_body = validated(shapes.RevisionSerializer, request)
        given = in_body or checked(shapes.RevisionSerializer, request.query_params)
        return self._answer(match, results.clear_result(actor, match, given.get("revision")))

    @extend_schema(request=shapes.ConfirmationSerializer, parameters=[ENTRY_TOKEN, FRIENDLY_TOKEN])
    @action(detail=True, methods=["post"])
    def confirm(self, request: Request, pk: int) -> Response:
        """Accept a report, as the other side or as an organiser."""
        match = self.get_object()
        if access.stands_alone(match):
            confirmer = self._confirmer(match)
            revision = validated(shapes.ConfirmationSerializer, request).get("revision")
            friendlies.confirm_friendly(confirmer, match, revision)
            return self._answer(match)
        actor, entry = match_speaker(request, match)
        given = validated(shapes.ConfirmationSerializer, request)
        seen = Sheet.from_json(given["report"]) if "report" in given else None
        if entry:
            reports.confirm_report(actor, match, entry, seen)
            return self._answer(match)
        return self._answer(match, reports.confirm_result(actor, match, given.get("side"), seen))

    @extend_schema(
        responses=shapes.ReportSerializer(many=True), parameters=[ENTRY_TOKEN, FRIENDLY_TOKEN]
    )
    @action(detail=True, url_path="reports", url_name="reports", filter_backends=())
    def list_reports(self, request: Request, pk: int) -> Response:
        """What each side has reported, for the two sides and the organisers."""
        match = self.get_object()
        if not access.stands_alone(match):
            match_speaker(request, match)
        elif not access.can_change(request.user, match):
            self._confirmer(match)
        told = sorted(reports.reports_of(match).items())
        rows: Any = [{"side": side, **sheet.to_json()} for side, sheet in told]
        return self.get_paginated_response(self.paginate_queryset(rows))

    @extend_schema(responses=OpenApiTypes.OBJECT)
    @action(detail=True)
    def record(self, request: Request, pk: int) -> Response:
        """A bot match's record, once every match on its cards has been played."""
        return Response(record_with_proof(self.get_object(), request.user.pk).to_json())

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def retry(self, request: Request, pk: int) -> Response:
        """A site admin queues a failed match again."""
        match = self.get_object()
        bot_matches.retry_match(require_admin(request.user), match)
        return self._answer(match)

    def _read(self, shape: type[serializers.Serializer[Any]], match: Match) -> dict[str, Any]:
        with timezone.override(match.club.zone if match.club else None):
            return validated(shape, self.request)

    def _changes(self, match: Match, *allowed: str) -> dict[str, Any]:
        given = self._read(MatchChangesSerializer, match)
        if others := sorted(given.keys() - set(allowed)):
            raise Invalid(others[0], _("This cannot be changed for this kind of match."))
        return given

    def _confirmer(self, match: Match) -> User | None:
        token = self.request.headers.get("Friendly-Token", "")
        access.require_confirmer(self.request.user, match, token)
        return actor_of(self.request)

    def _answer(self, match: Match, also: Sequence[Consequence] = ()) -> Response:
        return Response(with_consequences(shapes.match_as_json(self.request.user, match.pk), also))
