"""API routes for challenges between bots."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response

from common.api import id_field, validated
from common.errors import Invalid
from games.bots.access import require_author, visible_versions
from games.bots.actions import MOST_MATCHES, USUAL_MATCHES, challenge_bot
from games.models import Challenge
from tournaments.ladder.api import DifferenceSerializer
from tournaments.ladder.challenges import challenges_of, progress_of


class NewChallengeSerializer(serializers.Serializer[Any]):
    opponent = id_field(help_text="A version of a bot, as in bots/{id}/.")
    matches = serializers.IntegerField(
        min_value=2, max_value=MOST_MATCHES, default=USUAL_MATCHES, help_text="An even number."
    )


class ChallengeSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(source="challenge.pk")
    challenger = serializers.IntegerField(source="challenge.challenger_id")
    opponent = serializers.IntegerField(source="challenge.opponent_id")
    created_at = serializers.DateTimeField(source="challenge.created_at")
    matches = serializers.IntegerField()
    played = serializers.IntegerField()
    won = serializers.IntegerField(help_text="By the challenger.")
    lead = DifferenceSerializer(allow_null=True, help_text="The challenger's, in these matches.")


class Challenges(generics.GenericAPIView[Challenge]):
    serializer_class = ChallengeSerializer
    queryset = Challenge.objects.none()
    filter_backends = ()

    @extend_schema(responses=ChallengeSerializer(many=True))
    def get(self, request: Request, pk: int) -> Response:
        """The challenges that this version has made or received, newest first."""
        version = get_object_or_404(visible_versions(request.user), pk=pk)
        page = self.paginate_queryset(challenges_of(version)) or []
        return self.get_paginated_response(ChallengeSerializer(progress_of(page), many=True).data)

    @extend_schema(request=NewChallengeSerializer, responses={201: ChallengeSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """For its author: play rated matches against any bot, or another version of this one."""
        versions = visible_versions(request.user)
        version = get_object_or_404(versions, pk=pk)
        author = require_author(request.user, version.bot)
        given = validated(NewChallengeSerializer, request)
        opponent = versions.filter(pk=given["opponent"]).first()
        if opponent is None:
            raise Invalid("opponent", _("There is no bot %(id)d.") % {"id": given["opponent"]})
        challenge = challenge_bot(author, version, opponent, given["matches"])
        (progress,) = progress_of([challenge])
        return Response(ChallengeSerializer(progress).data, status.HTTP_201_CREATED)
