"""Which of the club's players each name in an entry list may be."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from clubs.models import Club, Player
from common.names import NearNames, name_key
from tournaments.entry_import.parsing import ListedEntry


@dataclass(frozen=True)
class TypedName:
    """A name from a list, with the club's players whom it may mean.

    `same` are the players of that name; `near` are offered only when there is none.
    """

    name: str
    same: Sequence[Player]
    near: Sequence[Player]

    @property
    def is_in_doubt(self) -> bool:
        return bool(self.near) or len(self.same) > 1


def players_by_key(club: Club) -> dict[str, list[Player]]:
    known = defaultdict(list)
    for player in club.players.filter(merged_into=None, anonymised=False).order_by("pk"):
        known[player.key].append(player)
    return dict(known)


def match_names(club: Club, listed: Sequence[ListedEntry]) -> list[list[TypedName]]:
    known = players_by_key(club)
    typed = {name_key(name) for entry in listed for name in entry.players}
    # A player whom the list names exactly is not also the one behind a misspelling.
    spare = NearNames(same[0].name for key, same in known.items() if key not in typed)

    def match(name: str) -> TypedName:
        if same := known.get(name_key(name)):
            return TypedName(name, same, ())
        return TypedName(name, (), [p for near in spare.near(name) for p in known[name_key(near)]])

    return [[match(name) for name in entry.players] for entry in listed]
