"""One worker against two, with uploaded bots: `python -m benchmarks.site.scale_out`.

Needs Linux, DATABASE_URL and REDIS_URL. Each worker joins with an empty data folder and those two
URLs alone. It is measured free, and held to a core of its own as if it were another machine: a
lone free worker already spreads its four bots over every core.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from tempfile import TemporaryDirectory

import click

from benchmarks.site.sites import ROOT, empty_site
from benchmarks.site.tournaments import seconds_a_match
from tests.support.serving import Api, Site, wait_for

LEAST_GAIN = 1.6


@contextmanager
def joining(site: Site, count: int, cores: list[int]) -> Iterator[None]:
    urls = {name: site.environment[name] for name in ("DATABASE_URL", "REDIS_URL")}
    with ExitStack() as stack:
        for number in range(count):
            elsewhere = Site(stack.enter_context(TemporaryDirectory()), **urls)
            elsewhere.process = elsewhere.spawn(*elsewhere.command, "worker")
            stack.callback(elsewhere.stop)
            if cores and sys.platform == "linux":
                os.sched_setaffinity(elsewhere.process.pid, {cores[number]})
        yield


def upload(api: Api, name: str) -> int:
    source = (ROOT / "tests/fixtures/greedy.py").read_bytes()
    made = api.post("bots/", data={"name": name}, files={"file": ("bot.py", source)}).json()
    wait_for(lambda: api.ok("get", f"bots/{made['id']}/")["status"] == "ready")
    return int(made["id"])


@click.command()
@click.option("--played", default=100, show_default=True)
def main(played: int) -> None:
    if sys.platform != "linux" or not {"DATABASE_URL", "REDIS_URL"} <= os.environ.keys():
        raise click.UsageError("This needs Linux, DATABASE_URL and REDIS_URL.")
    gains = []
    with empty_site() as site:
        site.start("--workers=0")
        api = site.api(site.admin_token)
        api.ok("put", "ladder/", matches_per_hour=0)
        with joining(site, 1, []):
            bots = [upload(api, "one"), upload(api, "other")]
        for name, cores in (("Free", []), ("A core each", sorted(os.sched_getaffinity(0)))):
            rates = []
            for count in (1, 2):
                with joining(site, count, cores):
                    seconds_a_match(api, bots, 10)
                    rates.append(1 / seconds_a_match(api, bots, played))
            gains.append(rates[1] / rates[0])
            print(
                f"{name}: {rates[0]:.1f} and {rates[1]:.1f} matches a second, {gains[-1]:.2f} times"
            )
    raise SystemExit(max(gains) < LEAST_GAIN)


if __name__ == "__main__":
    main()
