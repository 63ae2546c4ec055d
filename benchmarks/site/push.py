"""The web server's rates, its memory and a full hall: `python -m benchmarks.site.push`."""

import asyncio
import math
import os
import sqlite3
import time
from contextlib import closing
from statistics import median

import click

from benchmarks.site.hall import Hall
from benchmarks.site.phones import Phone, run
from benchmarks.site.pipeline import MOST_MEGABYTES, megabytes
from benchmarks.site.sites import empty_site
from benchmarks.site.tournaments import seconds_a_match
from sixtyfive.server.front.connections import connection_limit
from tests.support.serving import Site

TEAMS, TURNS = 200, 3
ADDRESSES = (
    "/tournaments/{}/",
    "/api/v1/tournaments/{}/standings/",
    "/api/v1/tournaments/{}/",
    "/rules/",
    "/clubs/1/",
    "/healthz",
)
MOST_DELAY, MOST_BYTES = 1, 2500
PARTS = ("rates", "storage", "memory", "hall")


def open_evening(site: Site) -> tuple[int, list[int]]:
    """A Swiss with one round played and the second paired: its id, and its unplayed matches."""
    api = site.api(site.admin_token)
    club = api.ok("post", "clubs/", name="Club")["id"]
    options = {"name": "Evening", "kind": "people", "format": "swiss"}
    tournament = api.ok("post", "tournaments/", club=club, **options)["id"]
    route = f"tournaments/{tournament}/"
    rows = "".join(f"Team {n},Ann {n},Bob {n}\n" for n in range(TEAMS))
    file = {"file": ("teams.csv", f"Team,Player 1,Player 2\n{rows}")}
    api.post(f"{route}entries/import/", files=file).raise_for_status()
    for match in api.ok("post", f"{route}rounds/")["matches"]:
        api.ok("put", f"matches/{match['id']}/result/", victory_points=[5, match["id"] % 5])
    return tournament, [match["id"] for match in api.ok("post", f"{route}rounds/")["matches"]]


def web_cpu(site: Site) -> float:
    return sum(sum(server.cpu_times()[:2]) for server in site.children("web"))


async def rate(site: Site, path: str, connections: int, seconds: float) -> tuple[float, float]:
    """Whole answers for each second by the clock, and for each second of the server's CPU."""
    phones = [Phone(site.port) for _ in range(connections)]
    await asyncio.gather(*(phone.get(path) for phone in phones))
    cpu, start = web_cpu(site), time.perf_counter()

    async def ask(phone: Phone) -> int:
        count = 0
        while time.perf_counter() < start + seconds:
            assert (await phone.get(path)).status == 200
            count += 1
        phone.hang_up()
        return count

    total = sum(await asyncio.gather(*map(ask, phones)))
    return total / (time.perf_counter() - start), total / (web_cpu(site) - cpu)


def print_rates(site: Site, tournament: int, connections: int, seconds: float) -> None:
    print(f"{f'Answers a second, {connections} connections':40}by clock  by CPU")
    for pattern in ADDRESSES:
        path = pattern.format(tournament)
        turns = [run(rate(site, path, connections, seconds)) for _ in range(TURNS)]
        by_clock, by_cpu = map(median, zip(*turns, strict=True))
        print(f"{path:40}{by_clock:8.0f}{by_cpu:8.0f}")


def fill_hall(site: Site, tournament: int, matches: list[int], viewers: int) -> bool:
    hall = Hall(site.port, tournament)
    run(hall.run(site.api(site.admin_token), matches, viewers))
    delays = hall.delays + [math.inf] * (viewers * len(matches) - len(hall.delays))
    delays.sort()
    middle, slow = delays[len(delays) // 2], delays[len(delays) * 95 // 100]
    print(
        f"{viewers} viewers saw {len(matches)} scores after "
        f"{middle:.2f} s at the median and {slow:.2f} s at the 95th percentile. "
        f"Errors: {dict(hall.errors) or 0}."
    )
    return slow <= MOST_DELAY and not hall.errors


def bytes_a_match(site: Site, matches: int) -> float:
    """What a bot tournament adds to the SQLite file, with its indexes, ratings and all."""

    def used() -> int:
        with closing(sqlite3.connect(site.data / "site.sqlite3", timeout=60)) as database:
            names = ("page_count", "freelist_count", "page_size")
            pages, free, size = (database.execute(f"PRAGMA {n}").fetchone()[0] for n in names)
        return int((pages - free) * size)

    api, before = site.api(site.admin_token), used()
    house = {bot["name"]: bot["id"] for bot in api.ok("get", "bots/")["results"]}
    seconds_a_match(api, [house["steady"], house["random"]], matches)
    return (used() - before) / matches


def idle_megabytes(site: Site, when: str) -> float:
    """Print the site's memory at rest, and return it."""
    time.sleep(5)
    idle = megabytes(site)
    print(f"{when}: {idle:.0f} MB.")
    return idle


@click.command(context_settings={"show_default": True})
@click.option("--only", type=click.Choice(PARTS), multiple=True, default=PARTS)
@click.option("--connections", default=32)
@click.option("--seconds", default=1.0, help="Of each turn at a rate.")
@click.option("--viewers", default=2000)
@click.option("--scores", type=click.IntRange(2, TEAMS // 2), default=20)
@click.option("--matches", default=600, help="Played to measure their size.")
def main(
    only: tuple[str, ...],
    connections: int,
    seconds: float,
    viewers: int,
    scores: int,
    matches: int,
) -> None:
    connection_limit()
    met = []
    with empty_site() as site:
        site.start()
        tournament, pending = open_evening(site)
        if "rates" in only:
            print_rates(site, tournament, connections, seconds)
        if "storage" in only and not os.environ.get("DATABASE_URL"):
            size = bytes_a_match(site, matches)
            print(f"A stored bot match: {size:.0f} bytes.")
            met.append(size <= MOST_BYTES)
        if "memory" in only:
            met.append(idle_megabytes(site, "Idle") <= MOST_MEGABYTES)
        if "hall" in only:
            met.append(fill_hall(site, tournament, pending[:scores], viewers))
            idle_megabytes(site, "Idle once the viewers have left")
    raise SystemExit(not all(met))


if __name__ == "__main__":
    main()
