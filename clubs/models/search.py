"""The column by which names are searched and sorted."""

from typing import TypeVar

from django.db import models

from common.names import search_key
from common.searching import Search

Named = TypeVar("Named", bound=models.Model)


class SearchField(models.TextField):  # type: ignore[type-arg]
    """The row's name without accents, to search and sort by. `bulk_create` fills it too."""

    def pre_save(self, model_instance: models.Model, add: bool) -> str:
        return search_key(str(model_instance))


def matching(rows: models.QuerySet[Named], query: str) -> models.QuerySet[Named]:
    """The rows whose name holds every word of the query, whatever the case and the accents."""
    return Search(query).in_column(rows)
