"""The API's filters."""

from typing import Any

from django.db.models import QuerySet
from django_filters.rest_framework import DjangoFilterBackend
from rest_framework.request import Request
from rest_framework.views import APIView


class Filters(DjangoFilterBackend):  # type: ignore[misc]
    """Skips the filters when the address has no query, since their form is costly to build."""

    def filter_queryset(self, request: Request, queryset: QuerySet[Any], view: APIView) -> Any:
        if not request.query_params:
            return queryset
        return super().filter_queryset(request, queryset, view)
