"""The tabs of a tournament's public page."""

from typing import Any

from django.http import Http404

from games.models import Match
from tournaments.display.standings import (
    entry_story,
    standings_notes,
    standings_tables,
    whereabouts,
)
from tournaments.history.loading import History
from tournaments.pages.presenters.bracket import brackets
from tournaments.pages.presenters.cross_table import cross_tables, has_cross_tables
from tournaments.pages.presenters.names import Shown
from tournaments.pages.presenters.rounds import round_table, table_row
from tournaments.pages.public.live import live_page

Entries = dict[int, Shown]


@live_page("tournaments/tabs/standings.html")
def standings(history: History, shown: Entries) -> dict[str, Any]:
    if history.tournament.is_open:
        hidden = history.withdrawn if history.tournament.for_bots else set()
        return {
            "entries": [entry for entry in shown.values() if entry.id not in hidden],
        }
    return {
        "tables": standings_tables(history, shown),
        "notes": standings_notes(history),
    }


@live_page("tournaments/tabs/round.html")
def round_page(history: History, shown: Entries, number: int | None = None) -> dict[str, Any]:
    """A round's tables. Without a number it is the latest round, and follows the evening."""
    if number is None:
        number = history.round_in_view
    paired = 1 <= number <= history.last_round
    return {
        "round": round_table(history, shown, number) if paired else None,
        "numbers": range(1, history.last_round + 1),
    }


@live_page("tournaments/tabs/cross_table.html")
def cross_table(history: History, shown: Entries) -> dict[str, Any]:
    return {"tables": cross_tables(history, shown) if has_cross_tables(history) else []}


@live_page("tournaments/tabs/bracket.html")
def bracket(history: History, shown: Entries) -> dict[str, Any]:
    return {"brackets": brackets(history, shown)}


@live_page("tournaments/tabs/entry.html")
def entry_page(history: History, shown: Entries, entry: int) -> dict[str, Any]:
    if entry not in shown:
        raise Http404
    return {
        "entry": history.entries[entry],
        "shown": shown[entry],
        "subject": shown[entry].name,
        "story": entry_story(history, shown, entry),
        "now": whereabouts(history, shown).get(entry),
    }


@live_page("tournaments/tabs/pairing.html")
def pairing_page(history: History, shown: Entries, pairing: int) -> dict[str, Any]:
    found = next((p for p in history.pairings if p.id == pairing and p.has_both_sides), None)
    if found is None:
        raise Http404
    return {
        "pairing": found,
        "row": table_row(history, shown, found),
        "legs": [(leg, Match.Status(leg.status).label) for leg in found.legs],
    }
