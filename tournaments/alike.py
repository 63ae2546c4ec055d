"""Which entries of a tournament would be shown under the same name. No database."""

from collections import Counter
from collections.abc import Iterable
from enum import IntEnum
from functools import lru_cache
from typing import Any

from common.names import name_key, search_key

COLUMNS = ("pk", "name", "team__a__search", "team__b__search", "player__search")


class Namesake(IntEnum):
    """What tells an entry from another that is shown under the same name."""

    NEVER = 0
    IN_INITIALS = 1
    ALWAYS = 2


def marks_of(rows: Iterable[tuple[Any, ...]]) -> dict[int, Namesake]:
    """The mark of each entry, from the `COLUMNS` of all the entries of one tournament."""
    in_full: dict[int, tuple[str, ...]] = {}
    in_initials: dict[int, tuple[str, ...]] = {}
    for pk, name, *players in rows:
        if name:
            in_full[pk] = in_initials[pk] = ("team", team_key(name))
        else:
            in_full[pk] = tuple(sorted(filter(None, players)))
            in_initials[pk] = tuple(sorted(map(_initials, in_full[pk])))
    marks = dict.fromkeys(in_full, Namesake.NEVER)
    marks |= dict.fromkeys(_repeated(in_initials), Namesake.IN_INITIALS)
    return marks | dict.fromkeys(_repeated(in_full), Namesake.ALWAYS)


def _repeated(keys: dict[int, tuple[str, ...]]) -> Iterable[int]:
    counts = Counter(keys.values())
    return (pk for pk, key in keys.items() if counts[key] > 1)


def _initials(words: str) -> str:
    return "".join(word[0] for word in words.split())


# Every new entry compares all the names of its tournament.
@lru_cache(maxsize=10_000)
def team_key(name: str) -> str:
    """A team name as it is compared, without regard to case, accents, spaces or punctuation."""
    # A name of emoji alone has no letters, and is compared as it is.
    return search_key(name).replace(" ", "") or name_key(name)
