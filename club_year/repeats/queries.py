"""The teams and players who come most often to a club's tournaments."""

from collections import Counter
from dataclasses import dataclass

from clubs.models import Player
from games.models import MatchKind
from tournaments.models import Entry, Tournament

TOURNAMENTS_COUNTED = 20
MOST_REGULARS = 200


@dataclass(frozen=True)
class Regular:
    players: tuple[Player, ...]
    name: str
    times: int

    @property
    def key(self) -> str:
        """What its box on the page sends back."""
        return "-".join(str(player.pk) for player in self.players)


def regulars_for(tournament: Tournament) -> list[Regular]:
    """Those of the club's last tournaments who could enter this one, most frequent first."""
    if tournament.for_bots:
        return []
    others = tournament.club.tournaments.filter(kind=MatchKind.PEOPLE).exclude(pk=tournament.pk)
    latest = list(others.order_by("-pk").values_list("pk", flat=True)[:TOURNAMENTS_COUNTED])
    times: Counter[tuple[int, ...]] = Counter()
    names: dict[tuple[int, ...], str] = {}
    past = Entry.objects.filter(tournament__in=latest).order_by("pk")
    for name, *ids in past.values_list("name", "player", "team__a", "team__b"):
        players = tuple(pk for pk in ids if pk)
        if tournament.rules.players_enter_alone:
            times.update((pk,) for pk in players)
        elif len(players) == 2:
            times[players] += 1
            names[players] = name
    entered = tournament.entries.values_list("player", "team__a", "team__b")
    taken = {pk for ids in entered for pk in ids}
    free = [(ids, count) for ids, count in times.most_common() if taken.isdisjoint(ids)]
    free = free[:MOST_REGULARS]
    known = Player.objects.filter(anonymised=False).in_bulk([pk for ids, _ in free for pk in ids])
    return [
        Regular(tuple(known[pk] for pk in ids), names.get(ids, ""), count)
        for ids, count in free
        if all(pk in known for pk in ids)
    ]
