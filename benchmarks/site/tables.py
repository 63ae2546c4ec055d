"""Many online tables at once: `python -m benchmarks.site.tables`."""

import asyncio
import gzip
import json
import math
import time
from collections import Counter
from random import Random
from typing import Any

import click

from benchmarks.site.phones import Answer, Listener, Phone, run
from benchmarks.site.sites import empty_site
from sixtyfive.server.front.connections import connection_limit
from tests.support.serving import Site

SECONDS_A_CARD, MOST_DELAY = 2, 0.15
SECONDS_TO_ARRIVE, TIMEOUT = 5, 6
# As in `online_link.js`: a page with a stream still asks now and then.
POLL_SECONDS = 10
# A request replays the match so far, so the tables start at any of a usual match's 300 cards.
OPEN_TABLES = """
import json, random
from django.db import transaction
from engine import SEATS, new_seed
from games.online.play import advance
from games.online.actions import set_up
from games.models import Seat, Table
from games.online.cards import match_of

opened, rng = {{}}, random.Random(0)
with transaction.atomic():
    for _ in range({count}):
        table = Table(target=20, seconds=60, seed=new_seed())
        seats = {{seat: Seat(seat=seat, name=seat) for seat in SEATS}}
        set_up(table, list(seats.values()))
        match = match_of(table)
        for _ in range(rng.randrange(300)):
            match.play(rng.choice(match.legal()))
        advance(table, seats, match)
        table.save()
        opened[str(table.pk)] = [seat.token for seat in seats.values()]
print(json.dumps(opened))
"""


class Measures:
    """`delays` gets, for each card and each other player, the seconds from its tap to its sight."""

    def __init__(self) -> None:
        self.delays: list[float] = []
        self.errors: Counter[str] = Counter()


class Player:
    """One browser. Like `online.js`, it asks for the table at each change but its own."""

    def __init__(self, table: "BusyTable", token: str) -> None:
        self.table, self.state = table, dict[str, Any]()
        self._header = b"Seat-Token: %s\r\n" % token.encode()
        self._reading, self._writing = Phone(table.port), Phone(table.port)
        self._sending = asyncio.Lock()

    @property
    def has_the_turn(self) -> bool:
        return bool(self.state) and self.state["turn"] == self.state["seat"]

    async def watch(self) -> None:
        listener = Listener()
        await listener.follow(self.table.port, f"{self.table.route}events/")
        try:
            while not listener.has_ended:
                poll = asyncio.get_running_loop().call_later(POLL_SECONDS, listener.news.set)
                await listener.news.wait()
                poll.cancel()
                listener.news.clear()
                heard, listener.revision = listener.revision, None
                async with self._sending:
                    is_known = heard is not None and heard <= self.state.get("revision", -1)
                if not is_known:
                    route = self.table.route + (f"?revision={heard}" if heard else "")
                    self._receive(await self._reading.get(route, self._header))
            self.table.measures.errors["stream ended"] += 1
        finally:
            listener.transport.close()
            self._reading.hang_up()
            self._writing.hang_up()

    async def play(self) -> None:
        move = {"card": self.state["view"]["legal"][0], "position": self.state["position"]}
        self.table.taps[self.state["position"]] = (self, time.perf_counter())
        async with self._sending:
            self._receive(await self._writing.post(f"{self.table.route}play/", self._header, move))

    def _receive(self, answer: Answer) -> None:
        if answer.status != 200:
            self.table.measures.errors[str(answer.status)] += 1
            return
        fresh = json.loads(answer.body if answer.body[:1] == b"{" else gzip.decompress(answer.body))
        if self.state and fresh["revision"] <= self.state["revision"]:
            return
        for position in range(self.state.get("position", fresh["position"]), fresh["position"]):
            player, tapped_at = self.table.taps[position]
            if player is not self:
                self.table.measures.delays.append(time.perf_counter() - tapped_at)
        self.state = fresh


class BusyTable:
    def __init__(self, port: int, table: str, tokens: list[str], measures: Measures) -> None:
        self.port, self.route, self.measures = port, f"/api/v1/tables/{table}/", measures
        self.taps: dict[int, tuple[Player, float]] = {}
        self.players = [Player(self, token) for token in tokens]

    async def play(self, cards: int, random: Random) -> None:
        """Arrive at a moment of its own, and then play a card every two seconds."""
        arrival = random.uniform(0, SECONDS_TO_ARRIVE)
        start = time.perf_counter() + SECONDS_TO_ARRIVE + 2 + random.uniform(0, SECONDS_A_CARD)
        await asyncio.sleep(arrival)
        watching = [asyncio.create_task(player.watch()) for player in self.players]
        try:
            for card in range(cards):
                await asyncio.sleep(start + card * SECONDS_A_CARD - time.perf_counter())
                async with asyncio.timeout(TIMEOUT):
                    await (await self._next_player()).play()
            await asyncio.sleep(SECONDS_A_CARD)
        except OSError as error:
            self.measures.errors[type(error).__name__] += 1
        for watch in watching:
            watch.cancel()
        for outcome in await asyncio.gather(*watching, return_exceptions=True):
            if isinstance(outcome, Exception):
                self.measures.errors[repr(outcome)] += 1

    async def _next_player(self) -> Player:
        """Whoever's turn it is, once they have seen so."""
        while True:
            for player in self.players:
                if player.has_the_turn and player.state["position"] not in self.taps:
                    return player
            await asyncio.sleep(0.01)


async def play_at_all(port: int, tokens: dict[str, list[str]], cards: int) -> Measures:
    measures, random = Measures(), Random(0)
    tables = [BusyTable(port, table, seats, measures) for table, seats in tokens.items()]
    await asyncio.gather(*(table.play(cards, random) for table in tables))
    return measures


def holds(site: Site, count: int, cards: int) -> bool:
    """Play at `count` tables, print what was measured, and say whether it was quick enough."""
    tokens = json.loads(site.python(OPEN_TABLES.format(count=count)))
    measures = run(play_at_all(site.port, tokens, cards))
    site.python("from games.models import Table; Table.objects.all().delete()")
    delays = sorted(measures.delays + [math.inf] * (3 * count * cards - len(measures.delays)))
    middle, slow = delays[len(delays) // 2], delays[len(delays) * 95 // 100]
    print(
        f"{count} tables: a card was seen after {middle * 1000:.0f} ms at the median and "
        f"{slow * 1000:.0f} ms at the 95th percentile. Errors: {dict(measures.errors) or 0}.",
        flush=True,
    )
    return bool(slow <= MOST_DELAY and not measures.errors)


@click.command(context_settings={"show_default": True})
@click.option("--tables", default=100)
@click.option("--cards", default=15, help="Played at each table.")
@click.option("--step", default=0, help="Add this many tables at a time, until the site is slow.")
@click.option("--web", default=1, help="Web processes, on PostgreSQL.")
def main(tables: int, cards: int, step: int, web: int) -> None:
    connection_limit()
    with empty_site() as site:
        site.start("--web", str(web))
        is_met = holds(site, tables, cards)
        while is_met and step and holds(site, tables + step, cards):
            tables += step
    if is_met and step:
        print(f"The most tables held: {tables}.")
    raise SystemExit(not is_met)


if __name__ == "__main__":
    main()
