"""What a user waits for, at two sizes of site: `python -m benchmarks.site.sizes`."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import click
import requests

from benchmarks.site.sites import filled_site
from tests.support.serving import Site

MOST_RATIO = 2
PAGES = """
    / /tournaments/ /clubs/ /clubs/{club}/ /clubs/{club}/players/ /clubs/{club}/audit/
    /clubs/{club}/ratings/ /ratings/ /players/{player}/ /teams/{team}/ /seasons/{season}/
    /bots/ /bots/{bot}/ /ladder/ /status/ /matches/{match}/ /tournaments/{tournament}/
    /tournaments/{tournament}/rounds/ /tournaments/{tournament}/control/
"""
ROUTES = """
    tournaments/ matches/ matches/?club={club} matches/?team={team} matches/?kind=bots
    matches/?tournament={tournament}&round=5 tournaments/{tournament}/entries/ bots/
    ratings/teams/?club={club} ratings/players/?kind=bots ratings/players/{player}/
    ratings/players/{player}/matches/
"""
LOG_IN = """
from django.test import Client
from clubs.models import User
client = Client()
client.force_login(User.objects.get(username="root"), "django.contrib.auth.backends.ModelBackend")
print(client.session.session_key)
"""


def requests_of(site: Site, ids: dict[str, Any]) -> dict[str, Callable[[], requests.Response]]:
    """The requests to time, by name. Each is sent as an admin, for whom no page is cached."""
    api, browser = site.api(site.admin_token), requests.Session()
    browser.trust_env = False
    browser.cookies.set("sessionid", site.python(LOG_IN))
    pending = ids["pending"]
    facts = ids | {"match": pending[0]}
    calls: dict[str, Callable[[], requests.Response]] = {
        page: partial(browser.get, site.url + page.format(**facts), allow_redirects=False)
        for page in PAGES.split()
    }
    calls |= {route: partial(api.get, route.format(**facts)) for route in ROUTES.split()}
    calls["PUT matches/{match}/result/"] = lambda: api.put(
        f"matches/{pending.pop()}/result/", json={"victory_points": [5, 3]}
    )
    return calls


def timed(call: Callable[[], requests.Response]) -> float:
    start = time.perf_counter()
    response = call()
    assert response.status_code == 200, f"{response.url}: {response.status_code}"
    return time.perf_counter() - start


@click.command()
@click.option("--matches", default=100_000, show_default=True)
@click.option("--repeats", default=15, show_default=True)
@click.option("--keep", type=click.Path(path_type=Path), help="Reuse the filled sites from here.")
def main(matches: int, repeats: int, keep: Path | None) -> None:
    with filled_site(matches // 10, keep) as small, filled_site(matches, keep) as large:
        both = requests_of(*small), requests_of(*large)
        print(f"{'Median milliseconds':48}{matches // 10:9}{matches:9}  ratio")
        worst = 0.0
        for name in both[0]:
            # The two sites take turns, so that a busy moment slows both alike.
            times = [[timed(calls[name]) for calls in both] for _ in range(repeats)]
            few, many = (median(column) for column in zip(*times, strict=True))
            worst = max(worst, many / few)
            print(f"{name:48}{1000 * few:9.1f}{1000 * many:9.1f}{many / few:7.2f}")
    print(f"The largest ratio is {worst:.2f} (at most {MOST_RATIO}).")
    raise SystemExit(worst > MOST_RATIO)


if __name__ == "__main__":
    main()
