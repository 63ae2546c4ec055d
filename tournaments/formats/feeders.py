"""Where a bracket's pairing gets its sides, to and from the JSON of `Pairing.feeders`."""

from collections.abc import Sequence
from typing import Any

from tournaments.pairing.bracket import LoserOf, Seed, Source, WinnerOf


def feeder(source: Source) -> dict[str, int | str] | None:
    match source:
        case Seed(number):
            return {"seed": number}
        case WinnerOf(key):
            return {"winner": key}
        case LoserOf(key):
            return {"loser": key}
    return None


def sources_of(feeders: Sequence[Any]) -> tuple[Source, Source]:
    return _source(feeders[0]), _source(feeders[1])


def _source(stored: Any) -> Source:
    if stored is None:
        return None
    if "seed" in stored:
        return Seed(stored["seed"])
    return WinnerOf(stored["winner"]) if "winner" in stored else LoserOf(stored["loser"])
