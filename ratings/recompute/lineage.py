"""The rating that a bot version has before its first match: that of its last rated version."""

from collections.abc import Collection, Mapping

from games.models import BotVersion
from ratings.algorithms import CENTRE, Strength
from ratings.algorithms.strength import NEW_BOT

ANCHOR = "steady"


class Lineage:
    """Knows the earlier versions of these players. A person has none."""

    def __init__(self, players: Collection[int]) -> None:
        self.earlier: dict[int, list[int]] = {}
        self._anchors: set[int] = set()
        bots = BotVersion.objects.filter(player__in=players).values("bot")
        versions = BotVersion.objects.filter(bot__in=bots).order_by("number")
        so_far: dict[int, list[int]] = {}
        rows = versions.values_list("player", "bot", "bot__name", "bot__owner") if players else ()
        for player, bot, name, owner in rows:
            if player in players:
                self.earlier[player] = so_far.get(bot, [])[::-1]
            so_far.setdefault(bot, []).append(player)
            if name == ANCHOR and owner is None:
                self._anchors.add(player)

    @property
    def forebears(self) -> set[int]:
        """The players whose ratings `first_strength` may need."""
        return {player for players in self.earlier.values() for player in players}

    def first_strength(self, player: int, known: Mapping[int, Strength]) -> Strength:
        """The strength of a version that has no rated match."""
        if player in self._anchors:
            return Strength(CENTRE, 0.0)
        earlier = (known[n] for n in self.earlier.get(player, ()) if n in known)
        return Strength(next((each.mean for each in earlier if each.matches), CENTRE), NEW_BOT)
