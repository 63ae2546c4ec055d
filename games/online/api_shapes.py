"""Online tables, as the API reads and writes them."""

from typing import Any

from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from common.api import id_field
from engine import DECK, HOUSE_BOTS, SEATS
from games.actions.tables import LONGEST_NAME, MOST_TARGET
from games.online.timing import LEAST_SECONDS, MOST_SECONDS

NO_SUCH_CLUB = _("There is no such club.")


class NewTableSerializer(serializers.Serializer[Any]):
    club = id_field(required=False, allow_null=True)
    target = serializers.IntegerField(min_value=1, max_value=MOST_TARGET, required=False)
    bots = serializers.DictField(
        child=serializers.ChoiceField(HOUSE_BOTS), required=False, help_text='{"W": "steady"}'
    )
    seconds = serializers.IntegerField(
        min_value=LEAST_SECONDS,
        max_value=MOST_SECONDS,
        required=False,
        allow_null=True,
        help_text="For each card. When they run out, steady plays it.",
    )


class SitSerializer(serializers.Serializer[Any]):
    seat = serializers.ChoiceField(SEATS)
    name = serializers.CharField(max_length=LONGEST_NAME, required=False, allow_blank=True)


class SeatBotSerializer(serializers.Serializer[Any]):
    seat = serializers.ChoiceField(SEATS)
    bot = serializers.ChoiceField(HOUSE_BOTS, default="steady")


class PresenceSerializer(serializers.Serializer[Any]):
    away = serializers.BooleanField()


class TableHintSerializer(serializers.Serializer[Any]):
    card = serializers.ChoiceField(DECK)


class TablePlaySerializer(TableHintSerializer):
    position = serializers.IntegerField(
        min_value=0,
        max_value=10_000,
        help_text="The table's `position` when the card was chosen. If it has changed: 409.",
    )


class TableSerializer(serializers.Serializer[Any]):
    id = serializers.UUIDField()
    page = serializers.CharField()
    status = serializers.CharField(help_text="waiting, playing or finished.")
    revision = serializers.IntegerField()
    club = serializers.IntegerField(allow_null=True)
    match = serializers.IntegerField(allow_null=True)
    rated = serializers.BooleanField()
    hidden = serializers.BooleanField(help_text="Spectators see none of its cards.")
    arranged = serializers.BooleanField(help_text="Its seats are those of a tournament's match.")
    hints = serializers.BooleanField()
    target = serializers.IntegerField()
    deals_per_match = serializers.IntegerField(allow_null=True)
    seconds = serializers.IntegerField(allow_null=True)
    seconds_left = serializers.FloatField(allow_null=True, help_text="Until it stops waiting.")
    seats = serializers.DictField(help_text="For each seat, null or who sits there.")
    seat = serializers.CharField(allow_null=True, help_text="The caller's.")
    turn = serializers.CharField(allow_null=True)
    position = serializers.IntegerField(help_text="How many cards have been played in the match.")
    stand_in = serializers.BooleanField(help_text="steady played for expert, which was not ready.")
    forfeit = serializers.CharField(allow_null=True, help_text="The seat that stayed away.")
    closed = serializers.BooleanField(help_text="An organiser or a no-show stopped it.")
    rematch = serializers.UUIDField(allow_null=True)
    score = serializers.DictField(
        child=serializers.IntegerField(), help_text="Victory points, or in fixed length points."
    )
    winner = serializers.CharField(allow_null=True)
    corrected = serializers.BooleanField(help_text="`winner` and `score` are an organiser's.")
    deals = serializers.ListField(child=serializers.DictField(), help_text="The finished ones.")
    recent = serializers.ListField(child=serializers.DictField(), help_text="The last tricks.")
    view = serializers.DictField(
        required=False, allow_null=True, help_text="For a seat: the bot protocol's `play` message."
    )
    hand = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="In the order that pages show."
    )


class SeatedSerializer(TableSerializer):
    token = serializers.CharField(help_text="For the `Seat-Token` header.")
