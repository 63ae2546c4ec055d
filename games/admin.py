"""The games' tables in Django admin, read-only."""

from typing import Any

from django.contrib import admin
from django.db import models
from django.http import HttpRequest

from common.admin_site import ReadOnlyAdmin, show_in_admin
from games.models import (
    Archive,
    Bot,
    BotVersion,
    Challenge,
    Holder,
    Match,
    PracticeGame,
    Review,
    RoundLog,
    Seal,
    Seat,
    SeatLog,
    Table,
    Trial,
)


class ColumnsAlone(ReadOnlyAdmin):
    """An admin page that reads and searches only its listed columns, for mostly private rows."""

    # A link would give away a practice game's id, which is the key to playing it.
    list_display_links = None

    def get_queryset(self, request: HttpRequest) -> models.QuerySet[Any]:
        return super().get_queryset(request).only(*map(str, self.list_display))


def _list_in_admin(model: type[models.Model], *columns: str) -> None:
    admin.site.register(model, ColumnsAlone, list_display=columns, fields=columns)


show_in_admin(Bot, "name", "owner_id", "retired", "disabled")
show_in_admin(BotVersion, "bot_id", "number", "status")
show_in_admin(Match, "kind", "status", "winner", "played_at")
show_in_admin(RoundLog, "match_id", "number", "ns_points", "ew_points")
show_in_admin(Challenge, "challenger_id", "opponent_id", "created_at")
show_in_admin(Seal, "match_id", "reader_id")
_list_in_admin(Archive, "version_id", "filename", "size")
_list_in_admin(Trial, "version_id", "attempts", "due_at")
_list_in_admin(SeatLog, "match", "seat", "version_id")
_list_in_admin(Review, "match", "status", "attempts")
_list_in_admin(Table, "status", "target", "created_at", "played_at")
_list_in_admin(Seat, "seat", "bot", "arrived", "away")
_list_in_admin(Holder, "seat")
_list_in_admin(PracticeGame, "bot", "target", "created_at", "played_at")
