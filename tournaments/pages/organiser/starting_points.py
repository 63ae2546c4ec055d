"""The named starting points of the new-tournament form. Each only fills in some of its boxes."""

from typing import Any, NamedTuple

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrPromise

from tournaments.formats.registry import USUAL_CUP, USUAL_MELEE


class StartingPoint(NamedTuple):
    title: StrPromise
    options: dict[str, Any]


STARTING_POINTS = {
    "": StartingPoint(_("Club night"), {}),
    "concours": StartingPoint(
        _("Concours on points"), {"deals_per_match": 8, "ranking": "points", "planned_rounds": 4}
    ),
    "cup": StartingPoint(_("Cup"), {"format": USUAL_CUP, "third_place": True}),
    "alone": StartingPoint(_("Mêlée"), {"format": USUAL_MELEE}),
}
