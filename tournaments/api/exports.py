"""API routes that download a tournament's exports."""

from functools import partial

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.views import APIView

from common.api import FILE, FileQuery, WhateverIsAccepted, checked
from tournaments.caching import per_revision
from tournaments.exports.spreadsheets import TABLES, export_tournament
from tournaments.finding import find_tournament


class TournamentFileQuery(FileQuery):
    table = serializers.ChoiceField(
        TABLES, default="standings", help_text="Standings and results share a workbook."
    )


class TournamentExport(APIView):
    content_negotiation_class = WhateverIsAccepted

    @extend_schema(parameters=[TournamentFileQuery], responses=FILE)
    def get(self, request: Request, pk: int) -> HttpResponse:
        """The standings, the results or the entries, as CSV or XLSX."""
        tournament = find_tournament(pk)
        asked = checked(TournamentFileQuery, request.query_params)
        build = partial(export_tournament, tournament, asked["table"], asked["type"])
        return per_revision(request._request, request.user, pk, build, query=asked)
