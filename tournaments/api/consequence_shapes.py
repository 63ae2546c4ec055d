"""How the API shows what else an action changed."""

from typing import Any

from rest_framework import serializers

from tournaments.consequences import Effect


class ConsequenceSerializer(serializers.Serializer[Any]):
    kind = serializers.CharField(help_text=f"One of: {', '.join(Effect)}.")
    round = serializers.IntegerField(allow_null=True)
    table = serializers.IntegerField(allow_null=True)
    entries = serializers.ListField(child=serializers.IntegerField())
    text = serializers.CharField(help_text="In the request's language.")


def also_field() -> ConsequenceSerializer:
    """The field of an answer that `telling.with_consequences` fills."""
    help_text = "After a write: what else it changed. Left out if nothing."
    return ConsequenceSerializer(many=True, required=False, help_text=help_text)
