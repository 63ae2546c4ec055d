"""API routes for bots and their versions."""

from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse, StreamingHttpResponse
from django_filters import rest_framework as filters
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import status, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from clubs.access import require_admin, require_user
from common.api import validated
from games.actions.bots import choose_version, disable_bot, submit_bot, update_bot
from games.api import bot_shapes as shapes
from games.bots.access import readable_logs, require_author, require_reader, visible_versions
from games.bots.dataset import dataset_download
from games.bots.results import records_download, source_download
from games.models import BotVersion


class BotFilter(filters.FilterSet):  # type: ignore[misc]
    name = filters.CharFilter("bot__name")
    author = filters.CharFilter("bot__owner__username")
    status = filters.ChoiceFilter(choices=BotVersion.Status.choices)


class BotViewSet(viewsets.ReadOnlyModelViewSet[BotVersion]):
    """An id names one version of a bot."""

    queryset: QuerySet[BotVersion] = (
        BotVersion.objects.select_related("bot__owner", "player")
        .prefetch_related("trial")
        .order_by("id")
    )
    serializer_class = shapes.BotSerializer
    filterset_class = BotFilter
    lookup_value_converter = "int"

    def get_queryset(self) -> QuerySet[BotVersion]:
        return super().get_queryset() & visible_versions(self.request.user)

    @extend_schema(
        request={"multipart/form-data": shapes.BotUploadSerializer},
        responses={201: shapes.BotSerializer},
    )
    def create(self, request: Request) -> Response:
        """Upload a bot. A name that you have used makes its next version."""
        author = require_user(request.user)
        version = submit_bot(author, **validated(shapes.BotUploadSerializer, request))
        return Response(self.get_serializer(version).data, status.HTTP_201_CREATED)

    @extend_schema(request=shapes.BotChangeSerializer)
    def partial_update(self, request: Request, pk: int) -> Response:
        """Retire your bot, bring it back, or open it to partners."""
        version = self.get_object()
        author = require_author(request.user, version.bot)
        update_bot(author, version.bot, **validated(shapes.BotChangeSerializer, request))
        return Response(self.get_serializer(version).data)

    @extend_schema(request=None)
    @action(methods=["post"], detail=True)
    def choose(self, request: Request, pk: int) -> Response:
        """For its author: put this version on the ladder, until another is chosen or uploaded."""
        version = self.get_object()
        choose_version(require_author(request.user, version.bot), version)
        return Response(self.get_serializer(version).data)

    @extend_schema(request=None)
    @action(methods=["post"], detail=True)
    def disable(self, request: Request, pk: int) -> Response:
        """For admins: never run any version of this bot again."""
        return self._set_disabled(request, True)

    @extend_schema(request=None)
    @action(methods=["post"], detail=True)
    def enable(self, request: Request, pk: int) -> Response:
        """For admins: let a disabled bot play again."""
        return self._set_disabled(request, False)

    @extend_schema(responses=shapes.SeatLogSerializer(many=True), filters=False)
    @action(detail=True)
    def logs(self, request: Request, pk: int) -> Response:
        """For its author: standard error and forfeits, newest first."""
        version = self.get_object()
        require_reader(request.user, version)
        logs: QuerySet[Any] = readable_logs(version.bot).filter(version=version)
        page = self.paginate_queryset(logs)
        return self.get_paginated_response(shapes.SeatLogSerializer(page, many=True).data)

    @extend_schema(responses={(200, "application/jsonl"): OpenApiTypes.BINARY})
    @action(detail=True)
    def records(self, request: Request, pk: int) -> HttpResponse:
        """Its last 500 match records, one per line."""
        return records_download(self.get_object(), request.user.pk)

    @extend_schema(
        parameters=[shapes.DatasetSerializer],
        responses={(200, "application/x-ndjson"): OpenApiTypes.BINARY},
        filters=False,
    )
    @action(detail=False)
    def dataset(self, request: Request) -> StreamingHttpResponse:
        """The newest 5,000 public bot matches, one record to a line. `Link` leads to older ones."""
        given = shapes.DatasetSerializer(data=request.query_params)
        given.is_valid(raise_exception=True)
        return dataset_download(request, given.validated_data.get("before"))

    @extend_schema(responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    @action(detail=True)
    def source(self, request: Request, pk: int) -> HttpResponse:
        """For its author: the file as it was uploaded."""
        version = self.get_object()
        require_reader(request.user, version)
        return source_download(version)

    def _set_disabled(self, request: Request, disabled: bool) -> Response:
        admin = require_admin(request.user)
        version = self.get_object()
        disable_bot(admin, version.bot, disabled)
        return Response(self.get_serializer(version).data)
