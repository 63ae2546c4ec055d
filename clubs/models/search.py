from typing import TypeVar

from django.db import models

from common.names import search_key

Named = TypeVar("Named", bound=models.Model)


class SearchField(models.TextField):  # type: ignore[type-arg]
    """The row's name without accents, to search and sort by. `bulk_create` fills it too."""

    def pre_save(self, model_instance: models.Model, add: bool) -> str:
        return search_key(str(model_instance))


def matching(rows: models.QuerySet[Named], query: str) -> models.QuerySet[Named]:
    """The rows whose name holds every word of the query, whatever the case and the accents."""
    words = search_key(query[:100]).split()[:8]
    if query.strip() and not words:
        return rows.none()
    return rows.filter(*(models.Q(search__contains=word) for word in words))
