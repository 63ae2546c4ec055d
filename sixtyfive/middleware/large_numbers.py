"""Answers 404 for an address with a number that is too large for the database."""

from collections.abc import Mapping

from django.db.models import BigIntegerField
from django.http import Http404, HttpRequest
from django.utils.deprecation import MiddlewareMixin


class LargeNumbers(MiddlewareMixin):
    """Refuses an id that is too large to be stored.

    No row has such an id, and SQLite raises an error where a foreign key is compared to one.
    """

    def process_view(
        self, request: HttpRequest, view: object, args: object, named: Mapping[str, object]
    ) -> None:
        if any(isinstance(n, int) and n > BigIntegerField.MAX_BIGINT for n in named.values()):
            raise Http404
