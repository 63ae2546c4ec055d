"""The API routes for a tournament's standings, its exports and its stream of events."""

from typing import Any

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from clubs.privacy import Names, names_for
from common.api import (
    FILE,
    EventsView,
    FileQuery,
    Listing,
    WhateverIsAccepted,
    checked,
    events_schema,
)
from common.topics import EventStream
from tournaments.caching import TOURNAMENTS, shared_history
from tournaments.display.spreadsheets import TABLES, export_tournament
from tournaments.history.entries import authors_of
from tournaments.standings import Standing, Standings, standings_of


class TermSerializer(serializers.Serializer[Any]):
    round = serializers.IntegerField()
    value = serializers.FloatField()
    counted = serializers.BooleanField()


class StandingSerializer(serializers.Serializer[Any]):
    rank = serializers.IntegerField(help_text="All who are still in a bracket share the first.")
    entry = serializers.IntegerField()
    name = serializers.CharField()
    label = serializers.CharField(help_text="Told apart from a namesake.")  # type: ignore[assignment]
    played = serializers.IntegerField()
    won = serializers.IntegerField()
    drawn = serializers.IntegerField()
    score = serializers.FloatField(
        help_text="1 for a win, and a half for a draw. In a contest, the strength."
    )
    points = serializers.IntegerField(
        help_text="The total, with byes, bonuses, penalties and any starting points."
    )
    percentage = serializers.FloatField(allow_null=True, help_text="Ranked on the field only.")
    tiebreaks = serializers.DictField(child=serializers.FloatField())
    terms = serializers.DictField(child=TermSerializer(many=True), help_text="How each adds up.")
    placed_by = serializers.CharField(allow_null=True, help_text="The tie-break that placed it.")
    without_points = serializers.IntegerField(help_text="Matches given as victory points only.")
    in_hand = serializers.IntegerField(help_text="In a league: matches fewer than the most played.")
    withdrawn = serializers.BooleanField()
    pool = serializers.IntegerField(allow_null=True)
    pool_rank = serializers.IntegerField(allow_null=True)
    author = serializers.CharField(allow_null=True, help_text="The user name of a bot's author.")
    strength = serializers.FloatField(
        allow_null=True, help_text="A bot's, in Elo, from this tournament. The field averages 1500."
    )
    interval = serializers.ListField(
        child=serializers.FloatField(), allow_null=True, help_text="Of the strength: 95%."
    )
    chance_of_first = serializers.FloatField(allow_null=True, help_text="Of being the strongest.")
    close_to = serializers.ListField(
        child=serializers.IntegerField(), help_text="The entries that it cannot be told apart from."
    )


class StandingsView(Listing):
    serializer_class = StandingSerializer

    @extend_schema(responses={200: StandingSerializer(many=True), 304: None})
    def get(self, request: Request, pk: int) -> Response:
        """Get the standings. To poll, send the last `ETag` back in `If-None-Match`."""
        history = shared_history(pk)
        names = names_for(request.user, history.tournament.club)
        standings, authors = standings_of(history), authors_of(history)
        page = self.page_of(standings.overall.rows)
        rows = [_standing(standings, row, names, authors.get(row.entry.pk)) for row in page]
        return self.get_paginated_response(rows)


def _standing(
    standings: Standings, row: Standing, names: Names, author: str | None
) -> dict[str, Any]:
    entry, working, figures = row.entry, row.working, row.figures
    pool, strength = standings.pool_of(entry), figures.get("strength")
    return {
        "rank": row.rank,
        "entry": entry.pk,
        "name": entry.plain_name(names),
        "label": entry.label(names),
        "played": working.played,
        "won": working.won,
        "drawn": working.drawn,
        "score": working.score,
        "points": working.points,
        "percentage": figures.get("percentage"),
        "tiebreaks": working.tiebreaks,
        "terms": {
            name: [
                {"round": line.round, "value": value, "counted": counted}
                for line, value, counted in terms
            ]
            for name, terms in working.terms.items()
        },
        "placed_by": working.placed_by,
        "without_points": working.without_points,
        "withdrawn": entry.withdrawn,
        "pool": entry.pool,
        "pool_rank": pool.by_entry[entry.pk].rank if pool else None,
        "author": author,
        "strength": strength,
        "interval": strength and (figures["interval_low"], figures["interval_high"]),
        "chance_of_first": figures.get("chance_of_first"),
        "close_to": sorted(row.close_to),
        "in_hand": standings.in_hand.get(entry.pk, 0),
    }


class TournamentFileQuery(FileQuery):
    table = serializers.ChoiceField(
        TABLES, default="standings", help_text="Standings and results share a workbook."
    )


class TournamentExport(APIView):
    content_negotiation_class = WhateverIsAccepted

    @extend_schema(parameters=[TournamentFileQuery], responses=FILE)
    def get(self, request: Request, pk: int) -> HttpResponse:
        """The standings, the results or the entries, as CSV or XLSX."""
        asked = checked(TournamentFileQuery, request.query_params)
        return export_tournament(request.user, pk, asked["table"], asked["type"])


class TournamentEvents(EventsView):
    @events_schema
    def get(self, request: Request, pk: int) -> EventStream:
        """Server-sent events. Each says that the tournament has changed: `{"revision": 12}`."""
        return TOURNAMENTS.events(pk)
