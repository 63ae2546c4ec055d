"""What `benchmarks.ratings.stored` measures, once Django is loaded."""

import sys
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial
from multiprocessing import get_context
from random import Random
from statistics import median
from time import perf_counter, process_time

from django.db import connections, transaction
from django.test import Client
from django.utils import timezone

from benchmarks.ratings.simulation import play
from clubs.models import Club, Player, Team
from games.models import Match, MatchKind
from ratings.recompute.updating import THE_BEGINNING, mark_since, mark_stale, update_stale_pools

BROWSER = Client(HTTP_HOST="localhost")


def timed(work: Callable[[], object], clock: Callable[[], float] = perf_counter) -> float:
    start = clock()
    work()
    return clock() - start


class MadeUpClub:
    """A club with ten years of matches. Partners are drawn by lot, which makes the most teams."""

    def __init__(self, matches: int, players: int) -> None:
        self.random = Random(0)
        self.club = Club.objects.create(name="Made up")
        people = (Player(club=self.club, name=f"Player {n}") for n in range(players))
        self.players = [player.pk for player in Player.objects.bulk_create(people)]
        pairs = (Team(a_id=a, b_id=b) for a in self.players for b in self.players if a < b)
        self.teams = {(t.a_id, t.b_id): t.pk for t in Team.objects.bulk_create(pairs, 1000)}
        now, gap = timezone.now(), timedelta(days=3650) / matches
        Match.objects.bulk_create((self.match(now - n * gap) for n in range(matches, 0, -1)), 1000)

    def match(self, at: datetime) -> Match:
        p, q, r, s = self.random.sample(self.players, 4)
        ns, ew, points, deals = play(self.random, 0)
        return Match(
            kind=MatchKind.PEOPLE,
            club=self.club,
            ns_id=self.teams[min(p, q), max(p, q)],
            ew_id=self.teams[min(r, s), max(r, s)],
            status=Match.Status.FINISHED,
            winner="NS" if ns > ew else "EW",
            ns_victory_points=ns,
            ew_victory_points=ew,
            deal_count=deals,
            ns_points=points,
            ew_points=65 * deals - points,
            played_at=at,
        )

    @transaction.atomic
    def enter_score(self) -> None:
        match = self.match(timezone.now())
        match.save()
        mark_stale(match)

    def rate(self) -> None:
        while update_stale_pools():
            pass

    def rebuild(self) -> None:
        mark_since(self.club.pk, THE_BEGINNING)
        self.rate()


def fetch(path: str) -> None:
    if (status := BROWSER.get(path).status_code) != 200:
        raise RuntimeError(f"{path} answered {status}")


def measure(matches: int, players: int) -> dict[str, float]:
    if sys.platform == "win32":
        raise SystemExit("This benchmark forks a worker, which Windows cannot do.")
    made = MadeUpClub(matches, players)
    times = {"First rating of every match, CPU": timed(made.rebuild, process_time)}
    ranking = f"/clubs/{made.club.pk}/ratings/"
    fetch(ranking)

    connections.close_all()
    worker = get_context("fork").Process(target=made.rebuild)
    start, scores, reads = perf_counter(), [], []
    worker.start()
    while worker.is_alive():
        scores.append(timed(made.enter_score))
        reads.append(timed(partial(fetch, f"{ranking}?of=players")))
        worker.join(0.1)
    if worker.exitcode:
        raise RuntimeError("The rebuild failed")
    times["Rebuild, with scores coming in"] = perf_counter() - start
    for what, waits in ("a score", scores), ("a page", reads):
        times[f"  meanwhile {what}, median"] = median(waits)
        times[f"  meanwhile {what}, slowest"] = max(waits)

    team = Match.objects.filter(club=made.club).latest("pk").ns_id
    pages = {
        "Partnership ranking": ranking,
        "Player ranking": f"{ranking}?of=players",
        "Search": f"{ranking}?q=player+12",
        "Player's page": f"/players/{made.players[0]}/",
        "Team's page": f"/teams/{team}/",
    }
    rated, fresh = [], []
    for _ in range(9):
        made.enter_score()
        rated.append(timed(made.rate, process_time))
        fresh.append(timed(partial(fetch, ranking), process_time))
    times["Rating a new result, CPU"] = median(rated)
    times["Partnership ranking, first after a result, CPU"] = median(fresh)
    for what, path in pages.items():
        times[f"{what}, CPU"] = median(timed(partial(fetch, path), process_time) for _ in range(9))
    return times
