"""What the site adds to a match, and its idle memory: `python -m benchmarks.site.pipeline`."""

import time
from pathlib import Path

import click
import psutil

from benchmarks.site.sites import filled_site
from benchmarks.site.tournaments import seconds_a_match
from tests.support.serving import Site

MOST_ADDED, MOST_MEGABYTES = 0.020, 350
COMMITS = """
import statistics, time
from clubs.models import Club
club, times = Club.objects.first(), []
for _ in range(101):
    start = time.perf_counter()
    club.touch()
    times.append(time.perf_counter() - start)
print(statistics.median(times))
"""


def playing_alone(site: Site, matches: int) -> float:
    """The seconds that a match takes in `sixtyfive play`, without the command's start-up."""

    def play(count: int) -> float:
        start = time.perf_counter()
        done = site.run("play", "steady", "random", "--duplicate", "--jobs=1", f"--matches={count}")
        assert done.returncode == 0, done.stderr
        return time.perf_counter() - start

    return (play(matches + 2) - play(2)) / matches


def megabytes(site: Site) -> float:
    assert site.process
    server = psutil.Process(site.process.pid)
    family = [server, *server.children(recursive=True)]
    return sum(int(process.memory_full_info()._asdict()["pss"]) for process in family) / 1e6


@click.command()
@click.option("--matches", default=100_000, show_default=True, help="Already on the site.")
@click.option("--played", default=1000, show_default=True)
@click.option("--keep", type=click.Path(path_type=Path), help="Reuse the filled site from here.")
def main(matches: int, played: int, keep: Path | None) -> None:
    with filled_site(matches, keep) as (site, _):
        api = site.api(site.admin_token)
        house = {bot["name"]: bot["id"] for bot in api.ok("get", "bots/")["results"]}
        bots = [house["steady"], house["random"]]
        seconds_a_match(api, bots, 20)
        time.sleep(5)
        idle = megabytes(site)
        site.stop()
        site.start("--workers=1")
        on_site = seconds_a_match(api, bots, played)
        site.stop()
        alone, commit = playing_alone(site, played), float(site.python(COMMITS))
    allowed = MOST_ADDED + 2 * commit
    print(f"A match: {1000 * alone:.1f} ms alone, {1000 * on_site:.1f} ms through one worker.")
    print(
        f"Added: {1000 * (on_site - alone):.1f} ms (at most {1000 * allowed:.1f}, with a", end=" "
    )
    print(f"commit at {1000 * commit:.1f}).")
    print(f"Idle with two workers: {idle:.0f} MB of summed PSS (at most {MOST_MEGABYTES}).")
    raise SystemExit(on_site - alone > allowed or idle > MOST_MEGABYTES)


if __name__ == "__main__":
    main()
