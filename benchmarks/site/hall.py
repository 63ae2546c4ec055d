"""A hall of viewers on one standings page, while an organiser enters a score each second."""

import asyncio
import gzip
import re
import time
from collections import Counter
from functools import cache
from random import Random

from benchmarks.site.phones import Listener, Phone
from tests.support.serving import Api

# As in `live.js`.
SHORTEST_GAP, TIMEOUT = 0.5, 15
SECONDS_TO_ARRIVE = 10


@cache
def _matches_played(zipped: bytes) -> int:
    found = re.search(rb"(\d+)\s+of\s+\d+\s+matches\s+played", gzip.decompress(zipped))
    assert found
    return int(found[1])


class Hall:
    """`delays` gets, for each viewer and score, the seconds from sending it to seeing it."""

    def __init__(self, port: int, tournament: int) -> None:
        self.port, self.page = port, f"/tournaments/{tournament}/"
        self.errors: Counter[str] = Counter()
        self.delays: list[float] = []
        self._sent_at: list[float] = []

    async def run(self, api: Api, matches: list[int], viewers: int) -> None:
        random = Random(0)
        arrivals = [random.uniform(0, SECONDS_TO_ARRIVE) for _ in range(viewers)]
        views = [asyncio.create_task(self._view(wait, len(matches))) for wait in arrivals]
        await asyncio.sleep(SECONDS_TO_ARRIVE + 2)
        start = time.perf_counter()
        for second, match in enumerate(matches):
            await asyncio.sleep(start + second - time.perf_counter())
            self._sent_at.append(time.perf_counter())
            await asyncio.to_thread(
                api.ok, "put", f"matches/{match}/result/", victory_points=[5, 3]
            )
        done, late = await asyncio.wait(views, timeout=2 * TIMEOUT)
        await asyncio.gather(*done)
        for view in late:
            view.cancel()
            self.errors["never saw the last score"] += 1

    async def _view(self, arrival: float, scores: int) -> None:
        await asyncio.sleep(arrival)
        phone, listener, etag, seen = Phone(self.port), Listener(), b"", 0
        await listener.follow(self.port, f"/api/v1{self.page}events/")
        while seen < scores:
            await listener.news.wait()
            listener.news.clear()
            asked_at = time.perf_counter()
            try:
                async with asyncio.timeout(TIMEOUT):
                    answer = await phone.get(
                        self.page, b"X-Live: 1\r\nIf-None-Match: %s\r\n" % etag
                    )
            except OSError as error:
                self.errors[type(error).__name__] += 1
                phone.hang_up()
                phone = Phone(self.port)
            else:
                if answer.status == 200:
                    etag, played = answer.etag, _matches_played(answer.body)
                    self.delays += [time.perf_counter() - at for at in self._sent_at[seen:played]]
                    seen = played
                elif answer.status != 304:
                    self.errors[str(answer.status)] += 1
            await asyncio.sleep(asked_at + SHORTEST_GAP - time.perf_counter())
        phone.hang_up()
        self.errors.update(["stream ended"] * listener.has_ended)
        listener.transport.close()
