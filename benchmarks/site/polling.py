"""A hall of phones on a 200-team standings page: `python -m benchmarks.site.polling`."""

import asyncio
import re
import time
from collections import Counter
from pathlib import Path
from random import Random
from statistics import median, quantiles
from typing import Any

import click

from benchmarks.site.sites import filled_site
from tests.serving import Site

LEAST_RATE, MOST_SECONDS, POLL_SECONDS = 0.5, 0.2, 5


class Phone:
    """A minimal HTTP client on one kept-alive connection, which leaves the cores to the site."""

    def __init__(self, port: int) -> None:
        self.port, self.etag = port, b""
        self.streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    async def get(self, path: str, polls: bool = False) -> int:
        self.streams = self.streams or await asyncio.open_connection("127.0.0.1", self.port)
        reader, writer = self.streams
        request = f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nAccept-Encoding: gzip\r\n".encode()
        if polls:
            request += b"X-Live: 1\r\nIf-None-Match: " + self.etag + b"\r\n"
        writer.write(request + b"\r\n")
        head = await reader.readuntil(b"\r\n\r\n")
        if length := re.search(rb"(?i)content-length: (\d+)", head):
            await reader.readexactly(int(length[1]))
        if etag := re.search(rb"(?i)etag: (.*?)\r", head):
            self.etag = etag[1]
        if re.search(rb"(?i)connection: close", head):
            self.hang_up()
        return int(head[9:12])

    def hang_up(self) -> None:
        if self.streams:
            self.streams[1].close()
        self.streams = None


async def rates(port: int, paths: list[str]) -> list[float]:
    """Measure the requests a second for each path. The paths take short turns."""
    phone, turns = Phone(port), []
    for _ in range(9):
        turn = []
        for path in paths:
            start = time.perf_counter()
            for _ in range(200):
                assert await phone.get(path) == 200
            turn.append(200 / (time.perf_counter() - start))
        turns.append(turn)
    phone.hang_up()
    return [median(column) for column in zip(*turns, strict=True)]


async def hall(
    site: Site, ids: dict[str, Any], viewers: int, seconds: int
) -> tuple[Counter[object], list[float]]:
    answers: Counter[object] = Counter()
    waits: list[float] = []
    api, path = site.api(site.admin_token), f"/tournaments/{ids['tournament']}/"
    start, random = time.perf_counter(), Random(0)

    async def view(due: float) -> None:
        phone = Phone(site.port)
        while due < start + seconds:
            await asyncio.sleep(due - time.perf_counter())
            try:
                answers[await asyncio.wait_for(phone.get(path, polls=True), 15)] += 1
            except (OSError, EOFError) as error:
                answers[type(error).__name__] += 1
                phone.hang_up()
            # Timed from when the poll was due, so that a stall counts for everyone whom it held up.
            waits.append(time.perf_counter() - due)
            due += POLL_SECONDS
        phone.hang_up()

    async def score() -> None:
        for second, match in enumerate(ids["pending"][:seconds]):
            await asyncio.sleep(start + second - time.perf_counter())
            route = f"matches/{match}/result/"
            await asyncio.to_thread(api.ok, "put", route, victory_points=[5, second % 5])

    phones = (view(start + random.uniform(0, POLL_SECONDS)) for _ in range(viewers))
    await asyncio.gather(score(), *phones)
    return answers, waits


@click.command()
@click.option("--matches", default=100_000, show_default=True)
@click.option("--viewers", default=500, show_default=True)
@click.option("--seconds", type=click.IntRange(5, 100), default=60, show_default=True)
@click.option("--keep", type=click.Path(path_type=Path), help="Reuse the filled site from here.")
def main(matches: int, viewers: int, seconds: int, keep: Path | None) -> None:
    with filled_site(matches, keep) as (site, ids):
        page = f"/tournaments/{ids['tournament']}/"
        paths = ["/healthz", page, f"/api/v1{page}standings/?page_size=200"]
        found = asyncio.run(rates(site.port, paths))
        for path, rate in zip(paths, found, strict=True):
            print(f"{path:52}{rate:7.0f} a second, {rate / found[0]:.2f} of /healthz")
        answers, waits = asyncio.run(hall(site, ids, viewers, seconds))
    slow = quantiles(waits, n=20)[-1]
    print(f"{viewers} viewers for {seconds} s, with a score each second: {dict(answers)}")
    print(f"Median {1000 * median(waits):.0f} ms, 95th percentile {1000 * slow:.0f} ms")
    is_met = min(found) >= LEAST_RATE * found[0] and slow < MOST_SECONDS
    raise SystemExit(not (is_met and answers.keys() <= {200, 304}))


if __name__ == "__main__":
    main()
