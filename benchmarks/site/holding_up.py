"""How long one user makes another wait: `python -m benchmarks.site.holding_up`."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from random import Random
from typing import Any

import click

from benchmarks.site.sites import empty_site
from tests.support.bots import source
from tests.support.serving import Api, Site, wait_for

MOST_SECONDS_TO_START, MOST_SECONDS_TO_ANSWER = 10, 2
PARTS = ("queue", "reads", "writes")


class Club:
    """An account with a club of its own."""

    def __init__(self, site: Site, name: str) -> None:
        self.api: Api = site.api(site.add_user(name))
        self.id = self.api.ok("post", "clubs/", name=name)["id"]

    def tournament(self, kind: str, format: str, **options: Any) -> str:
        options |= {"club": self.id, "name": "Cup", "kind": kind, "format": format}
        return f"tournaments/{self.api.ok('post', 'tournaments/', **options)['id']}/"

    def upload(self, name: str, text: str) -> int:
        made = self.api.post("bots/", data={"name": name}, files={"file": ("bot.py", text)})
        return int(made.json()["id"])

    def bot_tournament(self, bots: list[int], matches: int, format: str = "round_robin") -> str:
        rounds = {"rounds": 1} if format == "swiss" else {}
        route = self.tournament("bots", format, matches_per_pairing=matches, **rounds)
        for number, bot in enumerate(bots):
            self.api.ok("post", f"{route}entries/", bots=[bot, bot], name=f"Team {number}")
        return route

    def send_file(self, route: str, lines: list[str]) -> None:
        self.api.post(route, files={"file": ("list.csv", "\n".join(lines))}).raise_for_status()

    def import_teams(self, route: str, teams: int) -> None:
        rows = [f"Team {n},Ann {route} {n},Bob {route} {n}" for n in range(teams)]
        self.send_file(f"{route}entries/import/", ["Team,Player 1,Player 2", *rows])

    def count_matches(self, route: str, status: str) -> int:
        query = f"matches/?tournament={route.split('/')[1]}&status={status}"
        return int(self.api.ok("get", query)["count"])


def seconds_until(condition: Callable[[], object]) -> float:
    start = time.perf_counter()
    wait_for(condition, every=0.2)
    return time.perf_counter() - start


def longest_wait(job: Callable[[], object], ask: Callable[[], object]) -> float:
    """The slowest answer to `ask`, which is repeated for as long as `job` runs."""
    waits = [0.0]
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(job)
        while not running.done():
            start = time.perf_counter()
            ask()
            waits.append(time.perf_counter() - start)
            time.sleep(0.1)
        running.result()
    return max(waits)


def behind_slow_bots(busy: Club, other: Club) -> dict[str, float]:
    # It plays its trial at once, and from then on takes two seconds a move.
    slow_from = time.time() + 20
    text = source(move=f"time.sleep(2 if time.time() > {slow_from} else 0)")
    bots = [busy.upload(name, text) for name in ("slow", "slower")]
    wait_for(lambda: all(busy.api.ok("get", f"bots/{b}/")["status"] == "ready" for b in bots))
    time.sleep(max(0, slow_from - time.time()))
    slow = busy.bot_tournament(bots, 1000)
    busy.api.ok("post", f"{slow}rounds/")
    wait_for(lambda: busy.count_matches(slow, "running"))
    time.sleep(3)

    mine = other.upload("mine", source())
    checked = seconds_until(lambda: other.api.ok("get", f"bots/{mine}/")["status"] == "ready")
    quick = other.bot_tournament(_house(other), 2)
    other.api.ok("post", f"{quick}rounds/")
    played = seconds_until(lambda: other.count_matches(quick, "finished"))
    return {"An upload is checked": checked, "A tournament has its first result": played}


def beside_costly_reads(busy: Club, visitor: Callable[[], Api], share: float) -> dict[str, float]:
    route = busy.tournament("people", "pools")
    busy.import_teams(route, int(5000 * share))
    busy.api.ok("post", f"{route}rounds/")

    def look(spelling: int) -> None:
        visitor().get(f"../../{route}wall/?x={spelling}").raise_for_status()

    def all_look() -> None:
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(look, range(8)))

    passer_by = visitor()
    waited = longest_wait(all_look, lambda: passer_by.ok("get", "clubs/"))
    return {"A page, beside eight walls of pools": waited}


def beside_large_writes(busy: Club, other: Club, share: float) -> dict[str, float]:
    evening = other.tournament("people", "swiss")
    other.import_teams(evening, 4)
    match, revisions = other.api.ok("post", f"{evening}rounds/")["matches"][0]["id"], count()

    def score() -> None:
        route = f"matches/{match}/result/"
        other.api.ok("put", route, victory_points=[5, 3], revision=next(revisions))

    swiss = busy.tournament("people", "swiss", rounds=3)
    for number in range(4):
        busy.api.ok("post", f"{swiss}entries/", players=[f"A {number}", f"B {number}"])
    busy.api.ok("post", f"{swiss}rounds/")
    random, results = Random(0), ["date,a1,a2,b1,b2,score_a,score_b"]
    for _ in range(int(30_000 * share)):
        results.append(f"2020-01-01,{','.join(f'P{n}' for n in random.sample(range(5000), 4))},5,3")
    bots = busy.bot_tournament(_house(busy) * 50, 2 * int(500 * share), "swiss")
    jobs: dict[str, Callable[[], object]] = {
        "late teams": lambda: busy.import_teams(swiss, int(4996 * share)),
        "past results": lambda: busy.send_file(f"clubs/{busy.id}/history/", results),
        "pairing bots": lambda: busy.api.ok("post", f"{bots}rounds/"),
        "finishing them": lambda: busy.api.ok("post", f"{bots}finish/", abandon_unplayed=True),
    }
    return {f"A score, beside {name}": longest_wait(job, score) for name, job in jobs.items()}


def _house(club: Club) -> list[int]:
    bots = {bot["name"]: bot["id"] for bot in club.api.ok("get", "bots/")["results"]}
    return [bots["steady"], bots["random"]]


@click.command(context_settings={"show_default": True})
@click.option("--only", type=click.Choice(PARTS), multiple=True, default=PARTS)
@click.option("--share", default=1.0, help="Of the limits.")
def main(only: tuple[str, ...], share: float) -> None:
    is_met = True
    for part in only:
        with empty_site() as site:
            site.start()
            busy, other = Club(site, "busy"), Club(site, "other")
            if part == "queue":
                waits, most = behind_slow_bots(busy, other), MOST_SECONDS_TO_START
            elif part == "reads":
                waits, most = beside_costly_reads(busy, site.api, share), MOST_SECONDS_TO_ANSWER
            else:
                waits, most = beside_large_writes(busy, other, share), MOST_SECONDS_TO_ANSWER
        for name, seconds in waits.items():
            print(f"{name:44}{seconds:6.1f} s", flush=True)
            is_met &= seconds <= most
    raise SystemExit(not is_met)


if __name__ == "__main__":
    main()
