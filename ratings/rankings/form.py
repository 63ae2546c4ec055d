"""Recent form: how the last rated matches of a person or a pair ended, and what they gained."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime

from django.db import connection
from django.db.models import TextChoices
from django.utils.translation import pgettext_lazy

from ratings.algorithms.results import Side
from ratings.models import Pool

LAST_MATCHES = 5
# SQLite joins at most 500 queries.
_SIDES_AT_ONCE = 400
# The ORM can limit each side's rows only with a window, which reads the side's whole history.
_LAST_OF_A_SIDE = (
    "SELECT * FROM (SELECT id FROM ratings_ratingchange WHERE pool_id = %s AND a = %s AND b = %s"
    f" ORDER BY played_at DESC, match_id DESC LIMIT {LAST_MATCHES}) AS latest"
)
_IN_ORDER = """
    SELECT c.a, c.b, c.won, m.winner, m.forfeit
    FROM ratings_ratingchange c JOIN games_match m ON m.id = c.match_id
    WHERE c.id IN ({}) ORDER BY c.played_at, c.match_id
"""
# With the ORM's `a IN (…) AND b IN (…)`, SQLite would try every two players.
_GAINS = """
    SELECT c.a, c.b, SUM(c.gain) FROM (VALUES {}) AS side CROSS JOIN ratings_ratingchange c
    WHERE c.pool_id = %s AND c.a = side.column1 AND c.b = side.column2 AND c.played_at >= %s
    GROUP BY c.a, c.b
"""


class Ending(TextChoices):
    WON = "won", pgettext_lazy("match", "Won")
    DRAWN = "drawn", pgettext_lazy("result", "Draw")
    LOST = "lost", pgettext_lazy("match", "Lost")


def recent_form(pool: Pool, sides: Sequence[Side]) -> dict[Side, list[Ending]]:
    """The last endings of each side, oldest first. A bot has none: its matches are too many."""
    form, sides = defaultdict(list), list(dict.fromkeys(sides))
    for start in range(0, len(sides), _SIDES_AT_ONCE):
        some = sides[start : start + _SIDES_AT_ONCE]
        sql = _IN_ORDER.format(" UNION ALL ".join([_LAST_OF_A_SIDE] * len(some)))
        with connection.cursor() as cursor:
            cursor.execute(sql, [value for side in some for value in (pool.pk or 0, *side)])
            for a, b, won, winner, forfeit in cursor.fetchall():
                has_loser = winner or forfeit
                form[a, b].append(Ending.WON if won else Ending.LOST if has_loser else Ending.DRAWN)
    return form


def gains_since(
    pool: Pool, sides: Collection[Side], since: datetime
) -> list[tuple[int, int, float]]:
    """Each of these sides that has played since then, with what it gained in its own matches."""
    if not sides:
        return []
    values = [*(n for side in sides for n in side), pool.pk or 0]
    with connection.cursor() as cursor:
        sql = _GAINS.format(", ".join(["(%s, %s)"] * len(sides)))
        cursor.execute(sql, [*values, connection.ops.adapt_datetimefield_value(since)])
        return list(cursor.fetchall())
