"""Bot matches outside any tournament."""

from typing import Any

from django.utils import timezone

from clubs.models import Team
from engine import new_seed
from games.models import Kind, Match


def duplicate(one: Team, other: Team, **fields: Any) -> list[Match]:
    """Two unsaved matches on the same new cards, with the sides swapped, ready for the queue."""
    shared = {"kind": Kind.BOTS, "seed": new_seed(), "queued_at": timezone.now(), **fields}
    return [Match(ns=one, ew=other, **shared), Match(ns=other, ew=one, **shared)]
