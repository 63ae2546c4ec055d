"""Reading a request's input."""

from typing import Any

from drf_spectacular.utils import OpenApiParameter
from rest_framework import serializers
from rest_framework.request import Request

from common.api_lengths import check_lengths

# The largest that JavaScript reads exactly.
LARGEST_ID = 2**53
SEARCH = OpenApiParameter("search", description="Part of a name, in any case.")


def id_field(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(**{"min_value": 1, "max_value": LARGEST_ID, **options})


def validated(
    shape: type[serializers.Serializer[Any]], request: Request, partial: bool = False
) -> dict[str, Any]:
    return checked(shape, request.data, partial)


def checked(
    shape: type[serializers.Serializer[Any]], data: Any, partial: bool = False
) -> dict[str, Any]:
    serializer = shape(data=data, partial=partial)
    for field in serializer.fields.values():
        if isinstance(field, serializers.BooleanField):
            # In a form body, DRF would take an option that is left out for an unticked box.
            field.default_empty_html = serializers.empty
    check_lengths(serializer, data)
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)
