"""What an API route that answers with a spreadsheet needs."""

from collections.abc import Iterable

from drf_spectacular.types import OpenApiTypes
from rest_framework import serializers
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request

from common.downloads import FILE_TYPES
from common.spreadsheets import XLSX_TYPE

FILE = {(200, "text/csv"): OpenApiTypes.STR, (200, XLSX_TYPE): OpenApiTypes.BINARY}


class FileQuery(serializers.Serializer[None]):
    type = serializers.ChoiceField(FILE_TYPES, default="csv")


class WhateverIsAccepted(DefaultContentNegotiation):
    """Ignores `Accept`, so a client that asks for `text/csv` gets its file or a JSON refusal."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type
