"""A club's players, offered as one types a name. A namesake is told apart by its number."""

import re
from collections import Counter
from collections.abc import Collection

from django.utils.translation import gettext as _

from clubs.models import Club, Player, Team
from common.names import NearNames
from tournaments.actions.roster import Someone


class KnownPlayers:
    def __init__(self, club: Club) -> None:
        players = club.players.filter(merged_into=None, anonymised=False)
        self.players = {player.pk: player for player in players.order_by("search", "pk")}
        counts = Counter(player.key for player in self.players.values())
        self.namesakes = {pk for pk, player in self.players.items() if counts[player.key] > 1}

    def options(self, but: Collection[int] = ()) -> list[tuple[str, str]]:
        """What to type, and for a namesake a hint of who that is."""
        hints = {}
        teams = Team.with_any_of(self.namesakes)
        for team in teams.select_related("a", "b").order_by("pk"):
            for player, partner in (team.players, team.players[::-1]):
                hints[player.pk] = _("has played with %(partner)s") % {"partner": partner}
        return [
            (self.label(player), hints.get(pk, "") if pk in self.namesakes else "")
            for pk, player in self.players.items()
            if pk not in but
        ]

    def label(self, player: Player) -> str:
        return f"{player.name} #{player.pk}" if player.pk in self.namesakes else player.name

    def find(self, text: str) -> Someone:
        numbered = re.fullmatch(r"(.+) #([0-9]{1,18})", text)
        player = self.players.get(int(numbered[2])) if numbered else None
        return player if player and numbered and player.name == numbered[1] else text

    def nearest(self, player: Player) -> Player | None:
        """For a player who has just been made: the known one who may have been meant."""
        if player.pk in self.players:
            return None
        # Of namesakes, the first is kept.
        by_name = {known.name: known for known in reversed(self.players.values())}
        near = NearNames(by_name).near(player.name)
        return by_name[near[0]] if near else None
