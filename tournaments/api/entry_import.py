"""Entries from a file."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.parsers import JSONParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from common.api_input import id_field, validated
from tournaments.actions.entry_import import import_entries
from tournaments.api.fields import organised
from tournaments.entry_import.matching import match_names, read_list


class EntryListSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(required=False, help_text="CSV or XLSX.")
    text = serializers.CharField(
        required=False, trim_whitespace=False, help_text="The list itself, in place of a file."
    )


class EntryImportSerializer(EntryListSerializer):
    choices = serializers.JSONField(
        required=False,
        help_text="For a name in the list, the id of the player meant, or null for a new one.",
    )

    def validate_choices(self, value: object) -> dict[str, int | None]:
        choices = serializers.DictField(child=id_field(allow_null=True))
        return dict(choices.run_validation(value))


class ImportedEntriesSerializer(serializers.Serializer[Any]):
    created = serializers.IntegerField()
    entries = serializers.ListField(child=serializers.IntegerField())


class KnownPlayerSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    name = serializers.CharField()


class TypedNameSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    same = KnownPlayerSerializer(many=True, help_text="The club's players of this name.")
    near = KnownPlayerSerializer(many=True, help_text="If there is none, those of a close name.")


class PreviewedEntrySerializer(serializers.Serializer[Any]):
    row = serializers.IntegerField()
    name = serializers.CharField()
    players = TypedNameSerializer(many=True)


class EntryPreviewSerializer(serializers.Serializer[Any]):
    entries = PreviewedEntrySerializer(many=True)


class EntryImport(APIView):
    parser_classes = [MultiPartParser, JSONParser]

    @extend_schema(request=EntryImportSerializer, responses={201: ImportedEntriesSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Enter every row of a list, or none."""
        actor, tournament = organised(request, pk)
        data = validated(EntryImportSerializer, request)
        choices = data.pop("choices", None)
        entries = import_entries(actor, tournament, read_list(actor, tournament, **data), choices)
        answer = {"created": len(entries), "entries": [entry.pk for entry in entries]}
        return Response(answer, status.HTTP_201_CREATED)


class EntryPreview(APIView):
    parser_classes = [MultiPartParser, JSONParser]

    @extend_schema(request=EntryListSerializer, responses=EntryPreviewSerializer)
    def post(self, request: Request, pk: int) -> Response:
        """How a list would be read. Saves nothing."""
        actor, tournament = organised(request, pk)
        listed = read_list(actor, tournament, **validated(EntryListSerializer, request))
        entries = [
            {"row": entry.row, "name": entry.name, "players": names}
            for entry, names in zip(listed, match_names(tournament.club, listed), strict=True)
        ]
        return Response(EntryPreviewSerializer({"entries": entries}).data)
