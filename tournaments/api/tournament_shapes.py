"""How the API shows and takes a tournament."""

from typing import Any

from rest_framework import serializers

from common.addresses import absolute_url
from common.api_input import id_field
from common.api_moments import MomentField
from engine.scoring import DEAL_POINTS
from games.models import Kind
from games.online.timing import MOST_SECONDS
from tournaments import limits
from tournaments.api.consequence_shapes import also_field
from tournaments.models import Tournament
from tournaments.models.tournament import MODES_FOR_PEOPLE
from tournaments.ranking.tiebreaks import EVERY_TIEBREAK


def _count(most: int, **options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=most, required=False, **options)


def _text(most: int) -> serializers.CharField:
    return serializers.CharField(max_length=most, allow_blank=True, required=False)


def amount_field(**options: Any) -> serializers.DecimalField:
    return serializers.DecimalField(8, 2, min_value=0, required=False, allow_null=True, **options)


class OptionsSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=100)
    kind = serializers.ChoiceField(Kind.choices)
    format = serializers.ChoiceField(Tournament.Format.choices)
    mode = serializers.ChoiceField(MODES_FOR_PEOPLE, required=False, help_text="For people.")
    seconds_per_card = _count(MOST_SECONDS, allow_null=True, help_text="Online. Null: no clock.")
    starts_at = MomentField(
        required=False, allow_null=True, help_text="With no offset, in the club's time zone."
    )
    rounds = _count(
        limits.MOST_ROUNDS,
        source="planned_rounds",
        allow_null=True,
        help_text="By default, what suits the field. A knockout or pools take what they need.",
    )
    target = _count(limits.MOST_TARGET)
    deals_per_match = _count(
        limits.MOST_DEALS, allow_null=True, help_text="For people. Null plays to the target."
    )
    ranking = serializers.ChoiceField(
        Tournament.Ranking.choices,
        required=False,
        help_text="`points` needs `deals_per_match`, and `field` also needs the online `mode`.",
    )
    bye_points = serializers.IntegerField(
        min_value=0,
        max_value=DEAL_POINTS,
        required=False,
        help_text="A deal, for a bye or a win by forfeit.",
    )
    tiebreaks = serializers.ListField(
        child=serializers.ChoiceField(EVERY_TIEBREAK), required=False, allow_null=True
    )
    seeding = serializers.ChoiceField(Tournament.Seeding.choices, required=False)
    double = serializers.BooleanField(required=False, help_text="Round robins and pools.")
    pools = _count(limits.MOST_ENTRIES // 2, allow_null=True)
    qualifiers = _count(limits.MOST_ENTRIES, help_text="From each pool.")
    round_days = _count(limits.MOST_DAYS, help_text="In a league: from one round to the next.")
    window_days = _count(
        limits.MOST_DAYS, allow_null=True, help_text="To play a round. Null: until the next."
    )
    third_place = serializers.BooleanField(required=False)
    consolation = serializers.BooleanField(required=False)
    matches_per_pairing = _count(limits.MOST_MATCHES_PER_PAIRING, help_text="For bots; even.")
    matches = _count(
        limits.MOST_MATCHES, allow_null=True, help_text="A contest's final. Null is 50 an entry."
    )
    members_only = serializers.BooleanField(required=False, help_text="For a contest.")
    share_source = serializers.BooleanField(
        required=False, help_text="A contest's organisers can read its sources and logs."
    )
    rated = serializers.BooleanField(required=False)
    self_registration = serializers.BooleanField(required=False)
    check_in = serializers.BooleanField(required=False)
    round_minutes = _count(limits.MOST_ROUND_MINUTES, allow_null=True)
    description = _text(limits.MOST_DESCRIPTION)
    venue = _text(200)
    fee = amount_field(help_text="For each entry. The site takes no payments.")
    currency = _text(8)
    capacity = _count(limits.MOST_ENTRIES, allow_null=True, help_text="Any more entries wait.")
    entries_close_at = MomentField(
        required=False, allow_null=True, help_text="From then, only organisers add entries."
    )
    keep_apart = serializers.BooleanField(
        required=False, help_text="Entries of one affiliation avoid each other while they can."
    )
    affiliation_best = _count(limits.MOST_ENTRIES, help_text="How many entries count for each.")


class ClubIdSerializer(serializers.Serializer[Any]):
    club = id_field()


class NewTournamentSerializer(OptionsSerializer, ClubIdSerializer):
    pass


class TournamentSerializer(serializers.ModelSerializer[Tournament]):
    page = serializers.SerializerMethodField(help_text="Its public address.")
    rounds = serializers.SerializerMethodField()
    tiebreaks = serializers.ListField(child=serializers.ChoiceField(EVERY_TIEBREAK))
    seed_hash = serializers.CharField(help_text="SHA-256 of the secret seed.")
    seed = serializers.CharField(
        source="published_seed",
        allow_null=True,
        help_text="Once a bot or online tournament is finished.",
    )
    also = also_field()

    class Meta:
        model = Tournament
        fields = read_only_fields = (
            "id",
            "club",
            "status",
            "page",
            "revision",
            "seed_hash",
            "seed",
            "also",
            *OptionsSerializer().fields,
        )

    def get_page(self, tournament: Tournament) -> str:
        return absolute_url(self.context["request"], tournament.get_absolute_url())

    def get_rounds(self, tournament: Tournament) -> int | None:
        return tournament.total_rounds or tournament.planned_rounds


class FinishSerializer(serializers.Serializer[Any]):
    abandon_unplayed = serializers.BooleanField(default=False)


class EntryIdsSerializer(serializers.Serializer[Any]):
    entries = serializers.ListField(child=id_field(), max_length=limits.MOST_ENTRIES)
