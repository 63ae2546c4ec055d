"""How the API shows and takes an entry."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from clubs.privacy import Names
from common.api import id_field
from tournaments import limits
from tournaments.models import Entry
from tournaments.routes import NameOrId, also_field

FOR_ORGANISERS = ("contact", "note", "paid")

STARTING_SCORE = (
    "In the unit that ranks: whole or half wins, whole points, or against the field a percentage "
    "for each round before the entry's first."
)


class AdjustmentSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField(read_only=True)
    points = serializers.IntegerField(
        min_value=-limits.MOST_ADJUSTMENT,
        max_value=limits.MOST_ADJUSTMENT,
        help_text="Below zero for a penalty.",
    )
    reason = serializers.CharField(max_length=100, help_text="Everyone can read it.")


class OwnDetailsSerializer(serializers.Serializer[Any]):
    affiliation = serializers.CharField(max_length=100, allow_blank=True, required=False)
    contact = serializers.CharField(max_length=200, allow_blank=True, required=False)


class DetailsSerializer(OwnDetailsSerializer):
    note = serializers.CharField(
        max_length=500, allow_blank=True, required=False, help_text="For an organiser."
    )
    paid = serializers.BooleanField(required=False, help_text="For an organiser.")


class NamedPlayerSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    name = serializers.CharField()


class EntrySerializer(serializers.ModelSerializer[Entry]):
    """An entry, with names as the club lets this viewer see them."""

    name = serializers.SerializerMethodField()
    label = serializers.SerializerMethodField(help_text="Told apart from a namesake.")  # type: ignore[assignment]
    players = serializers.SerializerMethodField()
    skips = serializers.ListField(child=serializers.IntegerField())
    adjustments = AdjustmentSerializer(many=True)
    contact = serializers.CharField(required=False, help_text="For organisers alone.")
    note = serializers.CharField(required=False, help_text="For organisers alone.")
    paid = serializers.BooleanField(required=False, help_text="For organisers alone.")
    also = also_field()

    class Meta:
        model = Entry
        fields = read_only_fields = (
            "id",
            "tournament",
            "name",
            "label",
            "team",
            "players",
            "checked_in",
            "withdrawn",
            "skips",
            "pinned_table",
            "starting_score",
            "seeding",
            "pool",
            "also",
            "number",
            "waiting",
            "affiliation",
            "adjustments",
            *FOR_ORGANISERS,
        )

    def to_representation(self, entry: Entry) -> dict[str, Any]:
        shown = super().to_representation(entry)
        hidden = () if self.context.get("organises") else FOR_ORGANISERS
        return {name: value for name, value in shown.items() if name not in hidden}

    def get_name(self, entry: Entry) -> str:
        return entry.plain_name(self.context["names"])

    def get_label(self, entry: Entry) -> str:
        return entry.label(self.context["names"])

    @extend_schema_field(NamedPlayerSerializer(many=True))
    def get_players(self, entry: Entry) -> list[dict[str, Any]]:
        names: Names = self.context["names"]
        return [{"id": player.pk, "name": names.player(player)} for player in entry.players]


class AddedEntrySerializer(EntrySerializer):
    token = serializers.CharField(required=False, help_text="For the `Entry-Token` header.")
    link = serializers.CharField(required=False, help_text="The team's own page.")

    class Meta(EntrySerializer.Meta):
        fields = (*EntrySerializer.Meta.fields, "token", "link")  # type: ignore[assignment]


class EntryFilterSerializer(serializers.Serializer[Any]):
    number = id_field(required=False, help_text="Only the entry with this number.")


class NewEntrySerializer(DetailsSerializer):
    players = serializers.ListField(
        child=NameOrId(), required=False, max_length=4, help_text="Two; one in a mêlée."
    )
    bots = serializers.ListField(child=id_field(), required=False, max_length=4, help_text="Two.")
    name = serializers.CharField(max_length=100, allow_blank=True, default="")
    starting_score = serializers.FloatField(min_value=0, default=0, help_text=STARTING_SCORE)
    checked_in = serializers.BooleanField(default=False, help_text="For an organiser.")


class EntryChangesSerializer(DetailsSerializer):
    number = id_field(max_value=limits.MOST_ENTRY_NUMBER)
    name = serializers.CharField(max_length=100, allow_blank=True)
    checked_in = serializers.BooleanField()
    pinned_table = id_field(max_value=limits.MOST_TABLE, allow_null=True)
    starting_score = serializers.FloatField(min_value=0, help_text=STARTING_SCORE)
    skips = serializers.ListField(
        child=id_field(max_value=limits.MOST_ROUNDS), help_text="The rounds that it sits out."
    )


class ReplacementSerializer(serializers.Serializer[Any]):
    leaving = id_field()
    coming = NameOrId()
    from_round = id_field(
        max_value=limits.MOST_ROUNDS,
        required=False,
        allow_null=True,
        help_text="The substitute's first round, which may be past. By default, unplayed matches.",
    )


class WithdrawalSerializer(serializers.Serializer[Any]):
    stand_in = id_field(
        required=False, allow_null=True, help_text="An entry without a table, to take its seat."
    )


class PrivateLinkSerializer(serializers.Serializer[Any]):
    url = serializers.CharField()
    token = serializers.CharField(help_text="For the `Entry-Token` header.")
