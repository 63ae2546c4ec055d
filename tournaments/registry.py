"""The formats that exist, and their stages. A new format adds its lines here.

The models import this module, so it names each class by its path and loads it on first use.
"""

from functools import cache
from typing import TYPE_CHECKING

from django.db import models
from django.utils.module_loading import import_string
from django.utils.translation import gettext_lazy as _

from games.models import MatchKind

if TYPE_CHECKING:
    from tournaments.formats.base import Format


class FormatName(models.TextChoices):
    ROUND_ROBIN = "round_robin", _("Round robin")
    SWISS = "swiss", _("Swiss")
    KNOCKOUT = "knockout", _("Knockout")
    POOLS = "pools", _("Pools, then knockout")
    MELEE = "melee", _("Mêlée")
    DOUBLE_ELIMINATION = "double_elimination", _("Double elimination")
    CONTEST = "contest", _("Contest")
    LEAGUE = "league", _("League")


class Stage(models.TextChoices):
    MAIN = "main", _("Main draw")
    POOL = "pool", _("Pools")
    THIRD_PLACE = "third_place", _("Third place")
    CONSOLATION = "consolation", _("Consolation")
    WINNERS = "winners", _("Winners’ bracket")
    LOSERS = "losers", _("Losers’ bracket")
    GRAND_FINAL = "grand_final", _("Grand final")


# In the order in which an organiser is offered them.
CLASSES: dict[str, str] = {
    FormatName.SWISS: "tournaments.formats.swiss.Swiss",
    FormatName.ROUND_ROBIN: "tournaments.formats.round_robin.RoundRobin",
    FormatName.KNOCKOUT: "tournaments.formats.knockout.Knockout",
    FormatName.DOUBLE_ELIMINATION: "tournaments.formats.double_elimination.DoubleElimination",
    FormatName.POOLS: "tournaments.formats.pools.Pools",
    FormatName.MELEE: "tournaments.formats.melee.Melee",
    FormatName.CONTEST: "tournaments.contests.format.Contest",
    FormatName.LEAGUE: "tournaments.league.format.League",
}
# The formats that only one kind of player can enter.
ONLY_FOR: dict[str, str] = {
    FormatName.MELEE: MatchKind.PEOPLE,
    FormatName.CONTEST: MatchKind.BOTS,
    FormatName.LEAGUE: MatchKind.PEOPLE,
}
# The format that is proposed first.
USUAL: dict[str, str] = {MatchKind.PEOPLE: FormatName.SWISS, MatchKind.BOTS: FormatName.ROUND_ROBIN}
# The formats of the new-tournament form's other starting points.
USUAL_CUP, USUAL_MELEE = FormatName.KNOCKOUT, FormatName.MELEE


@cache
def format_named(name: str) -> "Format":
    format_class: type[Format] = import_string(CLASSES[name])
    return format_class()


def formats_for(kind: str) -> list[str]:
    """The names of the formats that people, or bots, can play."""
    return [name for name in CLASSES if ONLY_FOR.get(name, kind) == kind]


def known_formats() -> models.Q:
    """The database's condition on a tournament's format and kind."""
    condition = models.Q(format__in=[name for name in FormatName.values if name not in ONLY_FOR])
    for name, kind in ONLY_FOR.items():
        condition |= models.Q(format=str(name), kind=str(kind))
    return condition
