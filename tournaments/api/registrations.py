"""A team's own changes to its registration."""

from django.shortcuts import get_object_or_404
from django.utils.crypto import constant_time_compare
from drf_spectacular.utils import extend_schema
from rest_framework import permissions, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from clubs.models import User
from clubs.privacy import names_for
from clubs.throttling import actor_of
from common.api import validated
from common.names import MAX_NAME_LENGTH
from tournaments.access import require_registrant
from tournaments.actions.registrations import cancel_registration, edit_registration
from tournaments.api.entries import ENTRIES
from tournaments.api.entry_shapes import EntrySerializer, OwnDetailsSerializer
from tournaments.models import Entry
from tournaments.routes import ENTRY_TOKEN, NameOrId


class RegistrationSerializer(OwnDetailsSerializer):
    players = serializers.ListField(child=NameOrId(), max_length=2)
    name = serializers.CharField(max_length=MAX_NAME_LENGTH, allow_blank=True)


class Registration(APIView):
    # A private link needs no account.
    permission_classes = (permissions.AllowAny,)

    @extend_schema(
        request=RegistrationSerializer, responses=EntrySerializer, parameters=[ENTRY_TOKEN]
    )
    def patch(self, request: Request, pk: int) -> Response:
        """Correct your own entry, while registration is open."""
        actor, entry = _own_entry(request, pk)
        edit_registration(actor, entry, **validated(RegistrationSerializer, request, partial=True))
        names = names_for(request.user, entry.tournament.club)
        return Response(EntrySerializer(entry, context={"names": names}).data)

    @extend_schema(responses={204: None}, parameters=[ENTRY_TOKEN])
    def delete(self, request: Request, pk: int) -> Response:
        """Cancel your own entry, while registration is open."""
        cancel_registration(*_own_entry(request, pk))
        return Response(status=status.HTTP_204_NO_CONTENT)


def _own_entry(request: Request, pk: int) -> tuple[User | None, Entry]:
    entry = get_object_or_404(ENTRIES, pk=pk)
    if not constant_time_compare(request.headers.get("Entry-Token", ""), entry.token):
        return require_registrant(request.user, entry), entry
    return actor_of(request), entry
