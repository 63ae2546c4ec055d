"""The rating that a bot version has before its first match: that of its last rated version."""

from collections.abc import Collection

from games.models import BotVersion
from ratings.algorithms import Rater, Strength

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
        """The players whose ratings `enter` may need to find in the rater."""
        return {player for players in self.earlier.values() for player in players}

    def enter(self, rater: Rater, player: int) -> Strength:
        """Add a player who has no rated match to the rater."""
        if player in self._anchors:
            return rater.enter(player, pinned=True)
        known = (rater.players.get(earlier) for earlier in self.earlier.get(player, ()))
        return rater.enter(player, at=next((k.mean for k in known if k and k.matches), None))
