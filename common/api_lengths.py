"""Checks the length of each list in a request before any of its items, which cost far more."""

from collections.abc import Mapping
from typing import Any

from django.utils.datastructures import MultiValueDict
from rest_framework import serializers

# For a field that states no limit of its own.
MOST_ITEMS = 1_000
MOST_KEYS = 10_000


def check_lengths(shape: serializers.Serializer[Any], data: object) -> None:
    """Raise `ValidationError` for the first field that holds a list that is too long."""
    if not isinstance(data, Mapping):
        return
    for name, field in shape.fields.items():
        if name in data and not field.read_only:
            is_repeated = isinstance(data, MultiValueDict) and _is_list(field)
            value = data.getlist(name) if is_repeated else data[name]  # type: ignore[attr-defined]
            if most := _limit_passed(field, value):
                message = serializers.ListField.default_error_messages["max_length"]
                raise serializers.ValidationError({name: [message.format(max_length=most)]})


def _is_list(field: object) -> bool:
    lists = serializers.ListField, serializers.ListSerializer, serializers.ManyRelatedField
    return isinstance(field, lists)


def _limit_passed(field: Any, value: object) -> int | None:
    """The limit that `value` passes, at any depth that `field` looks at, if there is one."""
    if isinstance(field, serializers.Serializer) and isinstance(value, dict):
        inner = [(own, value[name]) for name, own in field.fields.items() if name in value]
    elif isinstance(value, list | dict):
        most = MOST_KEYS if isinstance(value, dict) else MOST_ITEMS
        if _is_list(field):
            most = getattr(field, "max_length", None) or most
        if len(value) > most:
            return most
        child = getattr(field, "child", None)
        items = value.values() if isinstance(value, dict) else value
        inner = [(child, item) for item in items] if child else []
    else:
        return None
    return next(filter(None, (_limit_passed(*each) for each in inner)), None)
