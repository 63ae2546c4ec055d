"""The API routes of practice against three house bots."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, status, viewsets
from rest_framework.decorators import action
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from clubs.models import User
from common.api import validated
from engine import DECK, HOUSE_BOTS
from engine.scoring import DEFAULT_TARGET
from games.actions.practice import hint_for, play_card, start_practice
from games.models import PracticeGame
from games.online.practice import visible_state
from games.requesters import requester_of


class NewPracticeSerializer(serializers.Serializer[Any]):
    bot = serializers.ChoiceField(HOUSE_BOTS, default="steady")
    target = serializers.IntegerField(min_value=1, max_value=DEFAULT_TARGET, default=DEFAULT_TARGET)


class PracticeHintSerializer(serializers.Serializer[Any]):
    card = serializers.ChoiceField(DECK)


class PracticePlaySerializer(PracticeHintSerializer):
    position = serializers.IntegerField(
        min_value=0,
        max_value=10_000,
        required=False,
        help_text="The game's `position` when the card was chosen. If it has changed: 409.",
    )


class PracticeSerializer(serializers.Serializer[PracticeGame]):
    id = serializers.UUIDField(help_text="Whoever knows it can play this game.")
    page = serializers.CharField()
    bot = serializers.CharField()
    stand_in = serializers.BooleanField(help_text="steady played for expert, which was not ready.")
    target = serializers.IntegerField()
    position = serializers.IntegerField(help_text="How many cards have been played in the match.")
    legal = serializers.ListField(child=serializers.CharField())
    victory_points = serializers.DictField(child=serializers.IntegerField())
    winner = serializers.CharField(allow_null=True)
    deals = serializers.ListField(child=serializers.DictField(), help_text="As South saw them.")

    def to_representation(self, instance: PracticeGame) -> dict[str, Any]:
        return visible_state(instance)


class PracticeViewSet(
    mixins.ListModelMixin, mixins.RetrieveModelMixin, viewsets.GenericViewSet[PracticeGame]
):
    """An unrated match as South, with house bots in the other seats. It needs no account.

    The list holds the games that the caller's account started.
    """

    permission_classes = [AllowAny]
    serializer_class = PracticeSerializer
    lookup_value_converter = "uuid"

    def get_queryset(self) -> QuerySet[PracticeGame]:
        games = PracticeGame.objects.order_by("-created_at", "pk")
        if self.action != "list":
            return games
        user = self.request.user
        return games.filter(user=user) if isinstance(user, User) else games.none()

    @extend_schema(request=NewPracticeSerializer, responses={201: PracticeSerializer})
    def create(self, request: Request) -> Response:
        wanted = validated(NewPracticeSerializer, request)
        actor = request.user if isinstance(request.user, User) else None
        game = start_practice(actor, requester_of(request), **wanted)
        return Response(visible_state(game), status.HTTP_201_CREATED)

    @extend_schema(request=PracticePlaySerializer, responses=PracticeSerializer)
    @action(detail=True, methods=["post"])
    def play(self, request: Request, pk: str) -> Response:
        """Play a card. The bots then play until it is South's turn again."""
        game = self.get_object()
        move = validated(PracticePlaySerializer, request)
        return Response(visible_state(play_card(game, **move)))

    @extend_schema(responses=PracticeHintSerializer)
    @action(detail=True)
    def hint(self, request: Request, pk: str) -> Response:
        """The card that the game's bot would play as South."""
        return Response({"card": hint_for(self.get_object())})
