"""Small pieces that the tournament routes share."""

from typing import Any

from django import forms
from django.core.validators import MaxValueValidator
from django.utils.translation import gettext_lazy as _
from django_filters import NumberFilter
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request

from clubs.access import require_organiser
from clubs.models import Player, User
from common.api import LARGEST_ID, id_field
from common.errors import Invalid
from tournaments.finding import find_tournament
from tournaments.limits import MOST_ENTRIES
from tournaments.models import Entry, Tournament

ID_SCHEMA = {"type": "integer", "minimum": 1, "maximum": LARGEST_ID}


@extend_schema_field(ID_SCHEMA)
class IdFilter(NumberFilter):  # type: ignore[misc]
    field_class = forms.IntegerField

    def get_max_validator(self) -> MaxValueValidator:
        return MaxValueValidator(LARGEST_ID)

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, min_value=1, **options)


@extend_schema_field({"oneOf": [ID_SCHEMA, {"type": "string", "minLength": 1}]})
class NameOrId(serializers.CharField):
    """A player, given by id or by name.

    A number is a player's id. Text is a name, and makes the player if the club has none.
    """

    def run_validation(self, data: Any = serializers.empty) -> Any:
        if isinstance(data, float):
            self.fail("invalid")
        if type(data) is not int:
            return super().run_validation(data)
        if player := Player.objects.filter(pk=data).first():
            return player
        raise serializers.ValidationError(_("This club has no player %(id)d.") % {"id": data})


class ClubIdSerializer(serializers.Serializer[Any]):
    club = id_field()


class EntryIdsSerializer(serializers.Serializer[Any]):
    entries = serializers.ListField(child=id_field(), max_length=MOST_ENTRIES)


def organised(request: Request, pk: int) -> tuple[User, Tournament]:
    tournament = find_tournament(pk)
    return require_organiser(request.user, tournament.club), tournament


def entries_by_id(tournament: Tournament, ids: list[int]) -> list[Entry]:
    entries = tournament.entries.in_bulk(ids)
    if unknown := [pk for pk in ids if pk not in entries]:
        raise Invalid("entries", _("This tournament has no entry %(id)d.") % {"id": unknown[0]})
    return [entries[pk] for pk in ids]
