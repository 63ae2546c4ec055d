"""The API route for a tournament's place in the workers' queue."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from games.bots.api import WaitSerializer
from tournaments.access import find_tournament
from tournaments.history.progress import wait_of


class TournamentQueue(APIView):
    @extend_schema(responses=WaitSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """Where a bot tournament stands in the workers' queue. Both are null unless it waits."""
        wait = wait_of(find_tournament(pk))
        return Response(WaitSerializer(wait or {"place": None, "seconds": None}).data)
