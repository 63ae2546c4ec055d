"""The working copy of each rating, and the few writes that are too many for the ORM."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple
from uuid import uuid4

from django.db import connection
from django.db.models import F

from ratings.models import Pool, Rating, RatingChange


class Draft(NamedTuple):
    matches: int = 0
    wins: int = 0
    mean: float = 0.0
    variance: float = 0.0
    day: float = 0.0
    newness: float = 0.0
    handicap: float = 0.0


DRAFT_COLUMNS = [f"draft_{name}" for name in Draft._fields]
PUBLISHED = ("matches", "wins", "mean", "variance", "day")
CHANGE_COLUMNS = (
    "step_id, rating_id, match_id, played_at, as_ns, won, chance, mean_before, gain, value, "
    "deviation"
)


def save_drafts(drafts: Mapping[int, Sequence[float]]) -> None:
    """Set each rating's draft, by the rating's id."""
    update = f"UPDATE {Rating._meta.db_table} SET unpublished = TRUE"
    rows = [(*draft, rating) for rating, draft in drafts.items()]
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            # One statement, since each costs the server more than the row that it writes.
            sets = ", ".join(
                f"{name} = (d ->> {n})::float8" for n, name in enumerate(DRAFT_COLUMNS)
            )
            rest = "FROM jsonb_array_elements(%s::jsonb) d WHERE id = (d ->> -1)::bigint"
            cursor.execute(
                f"{update}, {sets} {rest} AND id = ANY(%s)", [json.dumps(rows), [*drafts]]
            )
        else:
            sets = ", ".join(f"{name} = %s" for name in DRAFT_COLUMNS)
            cursor.executemany(f"{update}, {sets} WHERE id = %s", rows)


def save_changes(rows: Iterable[Sequence[Any]]) -> None:
    """Insert rating changes. Each row holds the `CHANGE_COLUMNS`, as the database takes them."""
    table = f"{RatingChange._meta.db_table} ({CHANGE_COLUMNS})"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with connection.wrap_database_errors, cursor.copy(f"COPY {table} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            slots = ", ".join("%s" for _ in CHANGE_COLUMNS.split())
            cursor.executemany(f"INSERT INTO {table} VALUES ({slots})", list(rows))


def clear_drafts(pool: Pool) -> None:
    pool.ratings.update(unpublished=True, **dict(zip(DRAFT_COLUMNS, Draft(), strict=True)))
    pool.habits = None


def publish(pool: Pool) -> None:
    """Copy the drafts that have changed to the fields that readers see."""
    changed = pool.ratings.filter(unpublished=True)
    removed, _ = changed.filter(draft_matches=0).delete()
    # Readers fetch only the rows that changed, so a new edition tells them that some have gone.
    if removed or not pool.edition:
        pool.edition = uuid4().hex
    pool.publications += 1
    figures = {name: F(f"draft_{name}") for name in PUBLISHED}
    changed.update(unpublished=False, publication=pool.publications, **figures)
