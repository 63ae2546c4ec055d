"""API routes for bots, their versions and their logs."""

from dataclasses import asdict
from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse, StreamingHttpResponse
from django_filters import rest_framework as filters
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers, status, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from clubs.access import require_admin, require_user
from common.api import checked, validated
from games.bots.access import owns, readable_logs, require_author, require_reader, visible_versions
from games.bots.actions import MAX_NAME, choose_version, disable_bot, submit_bot, update_bot
from games.bots.downloads import dataset_download, records_download, source_download
from games.bots.waiting import Wait, waits_of_uploads
from games.models import BotVersion, SeatLog

LOG_IN_MESSAGE = 2000


class WaitSerializer(serializers.Serializer[Any]):
    place = serializers.IntegerField(allow_null=True, help_text="1 is next.")
    seconds = serializers.IntegerField(allow_null=True, help_text="Roughly, until it starts.")


class BotSerializer(serializers.ModelSerializer[BotVersion]):
    """One version of a bot."""

    bot = serializers.IntegerField(source="bot_id", help_text="The same for all its versions.")
    name = serializers.CharField(source="bot.name")
    label = serializers.CharField(source="__str__", help_text="With its version and author.")  # type: ignore[assignment]
    version = serializers.IntegerField(source="number")
    author = serializers.CharField(source="bot.owner.username", allow_null=True)
    house = serializers.BooleanField(source="bot.is_house")
    open_to_partners = serializers.BooleanField(source="bot.open_to_partners")
    retired = serializers.BooleanField(source="bot.retired")
    disabled = serializers.BooleanField(source="bot.disabled")
    sealed = serializers.BooleanField(source="bot.sealed", help_text="Until its contest ends.")
    message = serializers.SerializerMethodField(
        help_text="Why it was rejected, with the end of its standard error. For its author alone."
    )
    page = serializers.SerializerMethodField()
    queue = serializers.SerializerMethodField(help_text="Null unless it waits for its check.")

    class Meta:
        model = BotVersion
        fields = (
            "id", "name", "label", "version", "status", "message", "bot", "player", "author",
            "house", "open_to_partners", "retired", "disabled", "discarded", "benched", "sealed",
            "created_at", "page", "queue",
        )  # fmt: skip
        read_only_fields = ("status", "player", "discarded", "benched", "created_at")

    def get_message(self, version: BotVersion) -> str:
        rejected = version.status == BotVersion.Status.REJECTED
        if not (rejected and owns(self.context["request"].user, version.bot)):
            return ""
        return f"{version.trial.message}\n\n{version.trial.log[-LOG_IN_MESSAGE:]}".strip()

    @cached_property
    def _waits(self) -> dict[int, Wait]:
        return waits_of_uploads()

    @extend_schema_field(WaitSerializer(allow_null=True))
    def get_queue(self, version: BotVersion) -> dict[str, int] | None:
        is_checking = version.status == BotVersion.Status.CHECKING
        wait = self._waits.get(version.pk) if is_checking else None
        return asdict(wait) if wait else None

    def get_page(self, version: BotVersion) -> str:
        return str(self.context["request"].build_absolute_uri(version.get_absolute_url()))


class BotUploadSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=MAX_NAME)
    file = serializers.FileField(help_text="A Python file, or a zip with a bot.toml.")


class BotChangeSerializer(serializers.Serializer[Any]):
    """The settings of a bot, which hold for all its versions."""

    retired = serializers.BooleanField(required=False)
    open_to_partners = serializers.BooleanField(required=False)


class SeatLogSerializer(serializers.ModelSerializer[SeatLog]):
    message = serializers.CharField(help_text="Why the seat forfeited; empty if it did not.")

    class Meta:
        model = SeatLog
        fields = ("match", "seat", "message", "last_message", "log")


class DatasetSerializer(serializers.Serializer[Any]):
    before = serializers.IntegerField(
        required=False, min_value=0, max_value=2**63 - 1, help_text="Only matches with a lower id."
    )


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
    serializer_class = BotSerializer
    filterset_class = BotFilter
    lookup_value_converter = "int"

    def get_queryset(self) -> QuerySet[BotVersion]:
        return super().get_queryset() & visible_versions(self.request.user)

    @extend_schema(
        request={"multipart/form-data": BotUploadSerializer}, responses={201: BotSerializer}
    )
    def create(self, request: Request) -> Response:
        """Upload a bot. A name that you have used makes its next version."""
        author = require_user(request.user)
        version = submit_bot(author, **validated(BotUploadSerializer, request))
        return Response(self.get_serializer(version).data, status.HTTP_201_CREATED)

    @extend_schema(request=BotChangeSerializer)
    def partial_update(self, request: Request, pk: int) -> Response:
        """Retire your bot, bring it back, or open it to partners."""
        version = self.get_object()
        author = require_author(request.user, version.bot)
        update_bot(author, version.bot, **validated(BotChangeSerializer, request))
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

    @extend_schema(responses=SeatLogSerializer(many=True), filters=False)
    @action(detail=True)
    def logs(self, request: Request, pk: int) -> Response:
        """For its author: standard error and forfeits, newest first."""
        version = self.get_object()
        require_reader(request.user, version)
        logs: QuerySet[Any] = readable_logs(version.bot).filter(version=version)
        page = self.paginate_queryset(logs)
        return self.get_paginated_response(SeatLogSerializer(page, many=True).data)

    @extend_schema(responses={(200, "application/jsonl"): OpenApiTypes.BINARY})
    @action(detail=True)
    def records(self, request: Request, pk: int) -> HttpResponse:
        """Its last 500 match records, one per line."""
        return records_download(self.get_object(), request.user.pk)

    @extend_schema(
        parameters=[DatasetSerializer],
        responses={(200, "application/x-ndjson"): OpenApiTypes.BINARY},
        filters=False,
    )
    @action(detail=False)
    def dataset(self, request: Request) -> StreamingHttpResponse:
        """The newest 5,000 public bot matches, one record to a line. `Link` leads to older ones."""
        asked = checked(DatasetSerializer, request.query_params)
        return dataset_download(request, asked.get("before"))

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
