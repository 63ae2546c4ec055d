"""A club's own route. It is here because deleting a club must look at its tournaments."""

from rest_framework import status
from rest_framework.request import Request
from rest_framework.response import Response

from clubs.access import organised_club, require_user
from clubs.members.api import ClubSettings
from tournaments.actions.club_deletion import delete_club


class ClubDetail(ClubSettings):
    def delete(self, request: Request, pk: int) -> Response:
        """Delete a club that has no tournaments and no results."""
        club = organised_club(request, pk)
        delete_club(require_user(request.user), club)
        return Response(status=status.HTTP_204_NO_CONTENT)
