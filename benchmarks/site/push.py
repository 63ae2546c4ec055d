"""The web server beside the release's: `python -m benchmarks.site.push`."""

import asyncio
import math
import os
import sqlite3
import time
from contextlib import closing
from pathlib import Path
from statistics import median

import click

from benchmarks.site.hall import Hall
from benchmarks.site.phones import Phone, run
from benchmarks.site.pipeline import MOST_MEGABYTES, megabytes
from benchmarks.site.release import release_option, released_site
from benchmarks.site.sites import empty_site
from benchmarks.site.tournaments import seconds_a_match
from sixtyfive.hosting.front.connections import connection_limit
from tests.serving import Site

TEAMS, TURNS = 200, 3
# Each address, and the least that its rate may be as a multiple of the release's.
LEAST_RATIOS = {
    "/tournaments/{}/": 10,
    "/api/v1/tournaments/{}/standings/": 10,
    "/api/v1/tournaments/{}/": 0.9,
    "/rules/": 0.9,
    "/clubs/1/": 0.9,
    "/healthz": 0.9,
}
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


def compare_rates(sites: list[Site], tournament: int, connections: int, seconds: float) -> bool:
    print(f"{f'Answers a second, {connections} connections':40} release     now  ratio  by CPU")
    is_met = True
    for pattern, least in LEAST_RATIOS.items():
        path = pattern.format(tournament)
        # Turn about, so that a busy moment falls on both alike.
        turns = [[run(rate(s, path, connections, seconds)) for s in sites] for _ in range(TURNS)]
        old, new = ([median(turn[s][k] for turn in turns) for k in (0, 1)] for s in (0, 1))
        print(f"{path:40}{old[0]:8.0f}{new[0]:8.0f}{new[0] / old[0]:7.2f}{new[1] / old[1]:8.2f}")
        is_met &= new[0] >= least * old[0]
    return is_met


def fill_hall(site: Site, tournament: int, matches: list[int], viewers: int, pushed: bool) -> bool:
    hall = Hall(site.port, tournament, pushed=pushed)
    run(hall.run(site.api(site.admin_token), matches, viewers))
    delays = hall.delays + [math.inf] * (viewers * len(matches) - len(hall.delays))
    delays.sort()
    middle, slow = delays[len(delays) // 2], delays[len(delays) * 95 // 100]
    print(
        f"{'Now' if pushed else 'Release'}: {viewers} viewers saw {len(matches)} scores after "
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


def idle_megabytes(sites: list[Site], when: str) -> float:
    """Print the memory of both sites at rest, and return this version's."""
    time.sleep(5)
    old, new = map(megabytes, sites)
    print(f"{when}: {old:.0f} MB in the release, {new:.0f} MB now.")
    return new


@click.command(context_settings={"show_default": True})
@release_option
@click.option("--only", type=click.Choice(PARTS), multiple=True, default=PARTS)
@click.option("--connections", default=32)
@click.option("--seconds", default=1.0, help="Of each turn at a rate.")
@click.option("--viewers", default=2000)
@click.option("--scores", type=click.IntRange(2, TEAMS // 2), default=20)
@click.option("--matches", default=600, help="Played to measure their size.")
def main(
    release: Path | None,
    only: tuple[str, ...],
    connections: int,
    seconds: float,
    viewers: int,
    scores: int,
    matches: int,
) -> None:
    connection_limit()
    met = []
    with released_site(release) as old, empty_site() as new:
        sites = [old.start(), new.start()]
        (tournament, pending), (same, pending_now) = map(open_evening, sites)
        assert tournament == same
        if "rates" in only:
            met.append(compare_rates(sites, tournament, connections, seconds))
        if "storage" in only and not os.environ.get("DATABASE_URL"):
            sizes = [bytes_a_match(site, matches) for site in sites]
            print(f"A stored bot match: {sizes[0]:.0f} bytes in the release, {sizes[1]:.0f} now.")
            met.append(sizes[1] <= MOST_BYTES)
        if "memory" in only:
            met.append(idle_megabytes(sites, "Idle") <= MOST_MEGABYTES)
        if "hall" in only:
            # The release takes 2,000 connections in all, and the organiser needs one.
            fill_hall(old, tournament, pending[:scores], min(viewers, 1990), pushed=False)
            met.append(fill_hall(new, tournament, pending_now[:scores], viewers, pushed=True))
            idle_megabytes(sites, "Idle once the viewers have left")
    raise SystemExit(not all(met))


if __name__ == "__main__":
    main()
