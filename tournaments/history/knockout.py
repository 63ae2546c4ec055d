"""A tournament's bracket: the standard plan, with the feeders that its rounds have stored."""

from typing import Any

from tournaments.history.loading import History
from tournaments.pairing import knockout
from tournaments.pairing.bracket import LoserOf, Seed, Source, WinnerOf, bracket
from tournaments.ranking.outcomes import Kind


def bracket_seeds(history: History) -> list[int]:
    seeded = {entry.bracket_seeding: pk for pk, entry in history.entries.items()}
    return [seeded[number] for number in range(1, history.tournament.bracket_size + 1)]


def meetings(history: History) -> dict[str, knockout.Meeting]:
    """Every slot as it stands, by key. Empty until the bracket is drawn."""
    tournament = history.tournament
    if not tournament.bracket_size:
        return {}
    stored = {pairing.slot: pairing for pairing in history.pairings if pairing.slot}
    drawn = {key: _sources(pairing.feeders) for key, pairing in stored.items()}
    slots = bracket(tournament.bracket_size, tournament.third_place, tournament.consolation, drawn)
    winners = {
        key: next(iter(pairing.winners), None)
        for key, pairing in stored.items()
        if pairing.outcome.kind is not Kind.PENDING
    }
    awaited = {key for key, pairing in stored.items() if pairing.is_awaited}
    return knockout.resolve(slots, bracket_seeds(history), winners, history.withdrawn, awaited)


def feeder(source: Source) -> dict[str, int | str] | None:
    """A source in the form that `Pairing.feeders` stores."""
    match source:
        case Seed(number):
            return {"seed": number}
        case WinnerOf(key):
            return {"winner": key}
        case LoserOf(key):
            return {"loser": key}
    return None


def _sources(feeders: list[Any]) -> tuple[Source, Source]:
    def source(stored: Any) -> Source:
        if stored is None:
            return None
        if "seed" in stored:
            return Seed(stored["seed"])
        return WinnerOf(stored["winner"]) if "winner" in stored else LoserOf(stored["loser"])

    return source(feeders[0]), source(feeders[1])
