"""Rating a pool of people step by step, and undoing the steps that a change has made wrong."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from math import sqrt
from typing import Any, NamedTuple
from uuid import uuid4

from django.db import connection
from django.db.models import F, Q, QuerySet

from ratings.algorithms.results import Side
from ratings.algorithms.strength import Bond, Strength, team_rating
from ratings.models import Pool, Rating, RatingChange, Step
from ratings.recompute.matches import RatedMatch

# Who a rating belongs to: a player's id, or minus a team's id.
Subject = int

NEWEST_FIRST = ("-last_played_at", "-last_match")


class Draft(NamedTuple):
    """A rating as it stands while its pool is being brought up to date."""

    matches: int = 0
    wins: int = 0
    mean: float = 0.0
    variance: float = 0.0
    day: float = 0.0
    newness: float = 0.0
    handicap: float = 0.0


DRAFT_COLUMNS = [f"draft_{name}" for name in Draft._fields]
UNRATED = Draft()
PUBLISHED = ("matches", "wins", "mean", "variance", "day")
CHANGE_COLUMNS = (
    "step_id, rating_id, match_id, played_at, as_ns, won, chance, mean_before, gain, value, "
    "deviation"
)


class NextStep:
    """Rates some of a club's matches. Making one only reads, and only `save` needs the lock."""

    def __init__(self, pool: Pool, matches: Sequence[RatedMatch]) -> None:
        self._matches = matches
        self._rater = pool.rater()
        self._sides = {m.winning_team: m.result.winners for m in matches}
        self._sides |= {m.losing_team: m.result.losers for m in matches}
        self._ids: dict[Subject, int] = {}
        self._before: dict[Subject, Draft] = {}

        players = {player for side in self._sides.values() for player in side}
        self._load(players, self._sides)
        self._after = dict(self._before)
        self._when = connection.ops.adapt_datetimefield_value
        self._changes = [change for match in matches for change in self._rate(match)]

    def save(self, pool: Pool) -> None:
        ids = self._ids
        new = {
            n: Rating(
                pool_id=pool.pk, player_id=n if n > 0 else None, team_id=-n if n < 0 else None
            )
            for n in self._after
            if n not in ids
        }
        Rating.objects.bulk_create(new.values())
        ids |= {subject: rating.pk for subject, rating in new.items()}
        step = pool.steps.create(
            size=len(self._matches),
            last_played_at=self._matches[-1].played_at,
            last_match=self._matches[-1].id,
            habits_before=pool.habits,
            drafts_before=[(ids[n], *self._before.get(n, UNRATED)) for n in self._after],
        ).pk
        _save_changes([(step, ids[subject], *facts) for subject, facts in self._changes])
        _save_drafts({ids[subject]: draft for subject, draft in self._after.items()})
        pool.habits = self._rater.habits.dump()

    def _load(self, players: Collection[int], teams: Collection[int]) -> None:
        rows = Rating.objects.filter(Q(player__in=players) | Q(team__in=teams))
        columns = "id", "player", "team", *DRAFT_COLUMNS
        for rating, player, team, *numbers in rows.values_list(*columns):
            matches, _, mean, variance, day, newness, handicap = draft = Draft(*numbers)
            self._ids[player or -team], self._before[player or -team] = rating, draft
            if matches and player:
                strength = Strength(mean, variance, day, matches, newness, handicap)
                self._rater.players[player] = strength
            elif matches:
                self._rater.bonds[self._sides[team]] = Bond(mean, variance, matches)

    def _rate(self, match: RatedMatch) -> Iterator[tuple[Subject, tuple[Any, ...]]]:
        """Rate a match. Yields each team and player, with its `CHANGE_COLUMNS` after the ids."""
        rater, result, drafts = self._rater, match.result, self._after
        players, winners, losers = rater.players, result.winners, result.losers
        means = {n: (players.get(n) or rater.enter(n)).mean for n in winners + losers}
        bonds = {side: rater.bonds.get(side) or rater.pair(side) for side in (winners, losers)}
        before = {side: (bond.mean, self._team(side)[0]) for side, bond in bonds.items()}
        chance = rater.rate(result, match.drawn)

        when = self._when(match.played_at)
        for team, side in (match.winning_team, winners), (match.losing_team, losers):
            is_first = side == winners
            won, as_ns = is_first and not match.drawn, is_first == match.ns_won
            facts = match.id, when, as_ns, won, chance if is_first else 1 - chance
            bond, (own, was) = bonds[side], before[side]
            wins = drafts.get(-team, UNRATED).wins + won
            drafts[-team] = Draft(bond.matches, wins, bond.mean, bond.variance, result.day)
            value, deviation = self._team(side)
            yield -team, (*facts, own, value - was, value, deviation)
            for player in side:
                now, was = players[player], means[player]
                wins = drafts.get(player, UNRATED).wins + won
                drafts[player] = Draft(
                    now.matches, wins, now.mean, now.variance, now.day, now.newness, now.handicap
                )
                yield player, (*facts, was, now.mean - was, now.mean, sqrt(now.variance))

    def _team(self, side: Side) -> tuple[float, float]:
        players = self._rater.players
        return team_rating(players[side[0]], players[side[1]], self._rater.bonds[side])


def undo_steps(pool: Pool, budget: int) -> bool:
    """Undo the newest stale steps, up to about `budget` matches. True if none is left."""
    stale = pool.steps.filter(last_played_at__gte=pool.stale_from).order_by(*NEWEST_FIRST)
    sizes = list(stale.values_list("id", "size")[: budget + 1])
    chosen = []
    for step, size in sizes:
        if budget > 0:
            chosen.append(step)
            budget -= size
    finished = len(chosen) == len(sizes)
    if not chosen:
        return True
    steps = Step.objects.filter(id__in=chosen)
    if pool.steps.filter(last_played_at__lt=pool.stale_from).exists():
        _restore(pool, steps)
    elif finished:
        # With every step undone the drafts start from nothing, so a rebuild repairs damaged rows.
        pool.ratings.update(unpublished=True, **dict(zip(DRAFT_COLUMNS, UNRATED, strict=True)))
        pool.habits = None
    RatingChange.objects.filter(step__in=chosen).delete()
    steps.only("id").delete()
    return finished


def _restore(pool: Pool, steps: QuerySet[Step]) -> None:
    drafts = {}
    rows = steps.order_by(*NEWEST_FIRST).values_list("habits_before", "drafts_before")
    for habits, before in rows:
        drafts.update({rating: draft for rating, *draft in before})
        pool.habits = habits
    _save_drafts(drafts)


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


def _save_drafts(drafts: Mapping[int, Sequence[float]]) -> None:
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


def _save_changes(rows: Iterable[Sequence[Any]]) -> None:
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
