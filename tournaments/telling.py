"""Telling an organiser what else an action has changed, on a page or through the API."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.contrib import messages
from django.http import HttpRequest
from django.utils.translation import ngettext

from tournaments.consequences import Consequence
from tournaments.models import Entry

MOST_MESSAGES = 10


def sentences_of(consequences: Sequence[Consequence]) -> list[str]:
    """A sentence for each consequence, with the full names that an organiser sees."""
    ids = {pk for consequence in consequences for pk in consequence.entries}
    entries = Entry.objects.with_players().in_bulk(ids)

    def name_entries(ids: Sequence[int]) -> str:
        return ", ".join(str(entries.get(pk, f"#{pk}")) for pk in ids)

    return [consequence.sentence(name_entries) for consequence in consequences]


def tell(request: HttpRequest, consequences: Sequence[Consequence]) -> None:
    """Show the consequences as messages on the next page."""
    for sentence in sentences_of(consequences[:MOST_MESSAGES]):
        messages.warning(request, sentence)
    if (more := len(consequences) - MOST_MESSAGES) > 0:
        message = ngettext(
            "The audit log lists %(count)d more change.",
            "The audit log lists %(count)d more changes.",
            more,
        )
        messages.warning(request, message % {"count": more})


def with_consequences(
    answer: Mapping[str, Any], consequences: Sequence[Consequence]
) -> dict[str, Any]:
    """An answer of the API, with `also` added if the action changed anything else."""
    worded = zip(consequences, sentences_of(consequences), strict=True)
    also = [{**consequence.to_json(), "text": text} for consequence, text in worded]
    return {**answer, "also": also} if also else dict(answer)
