"""Bots and their logs, as the API reads and writes them."""

from dataclasses import asdict
from functools import cached_property
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from games.actions.bots import MAX_NAME
from games.bots.access import owns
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
            *(
                "id",
                "name",
                "label",
                "version",
                "status",
                "message",
                "bot",
                "player",
                "author",
                "house",
            ),
            *(
                "open_to_partners",
                "retired",
                "disabled",
                "discarded",
                "benched",
                "sealed",
                "created_at",
                "page",
            ),
            "queue",
        )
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
