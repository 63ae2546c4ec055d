"""Entries as a page names them."""

from dataclasses import dataclass

from django.urls import reverse

from clubs.privacy import Names
from tournaments.history.loading import History


@dataclass(frozen=True)
class Shown:
    """An entry as a page names it. `players` is empty where the name already says who plays."""

    id: int
    name: str
    players: str
    url: str
    withdrawn: bool
    number: int | None = None
    # Whether the organiser calls it by that number, so that pages show it.
    called: bool = False
    affiliation: str = ""

    @property
    def about(self) -> str:
        return " · ".join(filter(None, (self.players, self.affiliation)))


def shown_entries(history: History, names: Names) -> dict[int, Shown]:
    # One `reverse` for all: it would be a third of a long table's cost.
    prefix = reverse("tournament-entry", args=[history.tournament.pk, 0]).removesuffix("0/")
    is_large_event = history.tournament.is_large_event
    return {
        pk: Shown(
            pk,
            entry.label(names),
            names.team(entry.team) if entry.team and entry.name and not entry.namesake else "",
            f"{prefix}{pk}/",
            entry.withdrawn,
            entry.number,
            is_large_event and bool(entry.number),
            entry.affiliation,
        )
        for pk, entry in history.entries.items()
    }
