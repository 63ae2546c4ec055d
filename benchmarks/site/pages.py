"""Every public page beside release 0.2.0's and nginx: `python -m benchmarks.site.pages`.

Each rate is of answers for a second of the server's CPU, over 32 connections, in a club of 50
pairs. A page that 0.2.0 did not have, or already repeated from a cache, is compared with building
it for each request. It needs Linux and nginx.
"""

import asyncio
import json
import re
import socket
import sqlite3
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import count, repeat
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import click

from benchmarks.site.phones import Phone, raw_request, run
from benchmarks.site.release import RELEASE_SERVER, release_site, serving
from benchmarks.site.stage import SetUpFailed, Stage, cpu_seconds, request_of, staged
from tests.support.serving import Site, own_port, wait_for

CONNECTIONS, LEAST_GAIN, LEAST_OF_STANDINGS = 32, 30, 0.5
NGINX = """
daemon off; master_process off; pid nginx.pid; events {}
http {
    access_log off; keepalive_requests 1000000; open_file_cache max=1000;
    client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp;
    uwsgi_temp_path tmp; scgi_temp_path tmp;
    server { listen 127.0.0.1:%d; root .; }
}
"""
# Run by the release: for each of its public routes, an address and a database with its rows.
RELEASES_ROUTES = """
import copy, json, sqlite3
from urllib.parse import urlencode
from django.db import connection
from django.test import Client
from django.urls import reverse
from common.topics import SharedResponse
from ratings.recompute.updating import update_stale_pools
from tests import evenings
from tests.routes.walking import ROUTES
from tests.routes.world import World, pair_next_round

world = World()
world.tournament = evenings.people_tournament(50, club=world.club, planned_rounds=6)
for _ in range(5):
    evenings.play_round(world.tournament)
pair_next_round(None, world.tournament)
world.team, world.player = world.match.ns, world.match.ns.a
update_stale_pools()
connection.connection.backup(start := sqlite3.connect(":memory:"))
for number, route in enumerate(ROUTES):
    if route.method == "GET" and "visitor" in route.who:
        own = copy.deepcopy(world)
        address = reverse(route.name, args=route.args(own))
        address += "?" + urlencode(route.data(own), doseq=True)
        answer = Client(headers={"host": "127.0.0.1"}).get(address)
        if answer.status_code == 200 and not isinstance(answer, SharedResponse):
            connection.ensure_connection()
            connection.connection.backup(sqlite3.connect(f"{number}.sqlite3"))
            print(json.dumps([str(route), [address, f"{number}.sqlite3"]]))
        connection.ensure_connection()
        start.backup(connection.connection)
"""
_names = count()


class Rates(NamedTuple):
    cached: float
    built: float
    nginx: float
    in_the_release: float | None

    @property
    def gain(self) -> float:
        return self.cached / (self.in_the_release or self.built)

    def __str__(self) -> str:
        was = f"{self.in_the_release:8.0f}" if self.in_the_release else " " * 8
        ours = f"{self.cached:8.0f}{self.built:8.0f}{was}{self.gain:8.0f}"
        return f"{ours}{self.nginx:8.0f}{self.cached / self.nginx:10.2f}"


@contextmanager
def nginx(folder: Path) -> Iterator[tuple[int, int]]:
    """Serve the folder's files, and yield the port and the process's id."""
    port = own_port()
    (folder / "nginx.conf").write_text(NGINX % port)
    with subprocess.Popen(["nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as server:

        def listens() -> bool:
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", port)) == 0

        try:
            wait_for(listens, 20)
            yield port, server.pid
        finally:
            server.terminate()


async def rate(
    port: int, pid: int, requests: Iterator[bytes], each: int, phones: int = CONNECTIONS
) -> float:
    async def ask(phone: Phone, times: int) -> None:
        for _ in range(times):
            answer = await phone.send(next(requests))
            assert answer.status == 200, answer

    crowd = [Phone(port) for _ in range(phones)]
    for phone in crowd:
        await ask(phone, 1)
    before = cpu_seconds(pid)
    await asyncio.gather(*(ask(phone, each) for phone in crowd))
    used = cpu_seconds(pid) - before
    for phone in crowd:
        phone.hang_up()
    return each * phones / used


class Release:
    """0.2.0's web server, and the public routes that it built for each request."""

    def __init__(self, site: Site, pid: int) -> None:
        self._site, self._pid = site, pid
        self._routes = dict(map(json.loads, site.python(RELEASES_ROUTES).splitlines()))

    async def rate_of(self, route: str) -> float | None:
        if route not in self._routes:
            return None
        address, file = self._routes[route]
        with (
            closing(sqlite3.connect(self._site.folder / file)) as rows,
            closing(sqlite3.connect(self._site.data / "site.sqlite3")) as database,
        ):
            rows.backup(database)
        request = raw_request(address, b"Accept-Encoding: gzip\r\n")
        return await rate(self._site.port, self._pid, repeat(request), 2)


async def rates(
    stage: Stage, peer: tuple[int, int], request: bytes, each: int, release: Release, route: str
) -> Rates | None:
    """The rates of one request, or None if its answer is not shared."""
    ours, phone = (stage.site.port, stage.pid), Phone(stage.site.port)
    answer = await phone.send(request)
    phone.hang_up()
    is_repeated = re.search(rb"\ncache-control: private(, no-cache)?\r", answer.head + b"\r")
    if not is_repeated or answer.status != 200 or b"set-cookie" in answer.head:
        return None
    file = f"{next(_names)}.bin"
    (stage.site.folder / file).write_bytes(answer.body)
    # A cookie of a new name each time misses the cache.
    misses = (request.replace(b"n?=", b"n%d=" % number) for number in _names)
    built = await rate(*ours, misses, 5, phones=2)
    cached = await rate(*ours, repeat(request), each)
    by_nginx = await rate(*peer, repeat(raw_request(f"/{file}", b"")), each)
    return Rates(cached, built, by_nginx, await release.rate_of(route))


def club_of_50_pairs() -> Any:
    from sixtyfive.workers.work import drain
    from tests.routes.world import World
    from tests.support import tournaments
    from tournaments.rounds.actions import pair_next_round

    made: Any = World
    support: Any = tournaments
    world = made()
    world.tournament = support.people_tournament(50, club=world.club, planned_rounds=6)
    for _ in range(5):
        support.play_round(world.tournament)
    pair_next_round(None, world.tournament)
    world.team, world.player = world.match.ns, world.match.ns.a
    drain()
    return world


@click.command(context_settings={"show_default": True})
@click.option("--only", default="", help="A pattern for the routes' names.")
@click.option("--each", default=60, help="Requests on each connection.")
def main(only: str, each: int) -> None:
    found: dict[str, Rates | None] = {}
    with staged() as stage, nginx(stage.site.folder) as peer, ExitStack() as stack:
        from tests.routes.walking import ROUTES

        old = release_site(stage.site.folder)
        release = Release(old, stack.enter_context(serving(old, RELEASE_SERVER)))
        world = club_of_50_pairs()
        stage.save()
        print(f"{'Answers a second':48}  cached   built   0.2.0    gain   nginx  of nginx")
        for route in ROUTES:
            name = str(route)
            if route.method != "GET" or "visitor" not in route.who or not re.search(only, name):
                continue
            try:
                with stage.set_for(route, world, "visitor") as (_own, address, data):
                    request = request_of(route, address, data, None, "n?=")
                    found[name] = run(rates(stage, peer, request, each, release, name))
            except SetUpFailed as error:
                print(f"Not tried: {route} ({error})")
                continue
            if found[name]:
                print(f"{name:48.48}{found[name]}", flush=True)
    raise SystemExit(not summed_up(found))


def summed_up(found: dict[str, Rates | None]) -> bool:
    shared = {name: one for name, one in found.items() if one}
    gains = [one.gain for one in shared.values()]
    short = [name for name, one in shared.items() if one.gain < LEAST_GAIN]
    print(f"{len(gains)} are shared. The median gain is {median(gains):.0f}.")
    print(f"Not shared: {', '.join(sorted(found.keys() - shared.keys())) or 'none'}.")
    print(f"Under {LEAST_GAIN} times: {', '.join(short) or 'none'}.")
    if shared.keys() >= {"GET club-ratings", "GET tournament"}:
        ranking = shared["GET club-ratings"].cached / shared["GET tournament"].cached
        print(f"The ranking has {ranking:.2f} of the standings' rate.")
        return not short and ranking >= LEAST_OF_STANDINGS
    return not short


if __name__ == "__main__":
    main()
