from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from clubs.access import require_admin
from common.api_input import validated
from games.bots.access import require_author
from games.models import BotVersion
from tournaments.actions.bot_files import discard_version
from tournaments.actions.ladder import set_budget
from tournaments.ladder.standings import activity, ladder_standings, matches_this_hour
from tournaments.models.ladder import Ladder


class LadderSerializer(serializers.Serializer[Any]):
    matches_per_hour = serializers.IntegerField(
        min_value=0, max_value=Ladder.MOST_MATCHES_PER_HOUR, help_text="0 pauses the ladder."
    )
    matches_this_hour = serializers.IntegerField(read_only=True)
    activity = serializers.CharField(
        read_only=True, help_text="playing, waiting (for its budget), resting or paused."
    )


class LadderStandingSerializer(serializers.Serializer[Any]):
    rank = serializers.IntegerField(allow_null=True, help_text="Null while it is provisional.")
    id = serializers.IntegerField(source="version.pk", help_text="As in bots/{id}/.")
    name = serializers.CharField(source="version.bot.name")
    version = serializers.IntegerField(source="version.number")
    author = serializers.CharField(source="version.bot.owner.username", allow_null=True)
    rating = serializers.FloatField()
    deviation = serializers.FloatField()
    matches = serializers.IntegerField()
    wins = serializers.IntegerField()
    provisional = serializers.BooleanField()


class LadderView(APIView):
    serializer_class = LadderSerializer

    def get(self, request: Request) -> Response:
        ladder = Ladder.current()
        state = {
            "matches_per_hour": ladder.matches_per_hour,
            "matches_this_hour": matches_this_hour(),
            "activity": activity(ladder, ladder_standings()),
        }
        return Response(LadderSerializer(state).data)

    def put(self, request: Request) -> Response:
        """For admins: set the budget."""
        admin = require_admin(request.user)
        set_budget(admin, **validated(LadderSerializer, request))
        return self.get(request)


class LadderStandingsView(generics.ListAPIView[Any]):
    """Each active bot's newest ready version, best first."""

    serializer_class = LadderStandingSerializer
    filter_backends = ()

    def get_queryset(self) -> Any:
        return [] if getattr(self, "swagger_fake_view", False) else ladder_standings()


class DiscardView(APIView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, pk: int) -> Response:
        """For its author: delete the files of a version that has nothing left to play."""
        version = get_object_or_404(BotVersion, pk=pk)
        discard_version(require_author(request.user, version.bot), version)
        return Response(status=status.HTTP_204_NO_CONTENT)
