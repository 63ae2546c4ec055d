"""The ten most used pages beside release 0.2.0's: `python -m benchmarks.site.logged_in`.

The release fills a site, and today's code upgrades a copy. Each web server then shows the pages to
the club's organiser, who also plays, and the two take turns. It needs Linux, and uses SQLite.
"""

import json
import os
import re
import shutil
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import click
import requests

from benchmarks.site.release import RELEASE_SERVER, release_site, serving
from benchmarks.site.stage import cpu_seconds
from tests.support.serving import Site

MOST_RATIO = 0.5
PAGES = {
    "Standings": "/tournaments/{tournament}/",
    "Rounds": "/tournaments/{tournament}/rounds/",
    "Control": "/tournaments/{tournament}/control/",
    "Score form": "/matches/{match}/score/",
    "Home": "/",
    "Club": "/clubs/{club}/",
    "Ranking": "/clubs/{club}/ratings/",
    "Pair": "/teams/{team}/",
    "Player": "/players/{player}/",
    "Season": "/seasons/{season}/",
}
# Run by the release: a club of 50 pairs, with a season of 50 evenings, in tonight's fifth round.
FILL = """
import json
from datetime import timedelta
from random import Random
from django.db import transaction
from django.test import Client
from django.utils import timezone
from benchmarks.site import filling as f
from tests.factories import make_user, token_for

with transaction.atomic():
    random, club = Random(0), f.Club.objects.create(name="A club")
    user = make_user("organiser", club)
    players = [f.Player.objects.create(club=club, name=f"Player {n}") for n in range(100)]
    f.Player.objects.filter(pk=players[0].pk).update(user=user)
    teams = [f.Team.of(*players[at : at + 2]) for at in range(0, 100, 2)]
    days = [timezone.now() - timedelta(weeks=50 - n) for n in range(50)]
    past = [f._evening(random, club, random.sample(teams, 20), day) for day in days]
    season = f.create_season(None, club, name="Season", tournaments=past)
    tonight = f._live_tournament(random, club, teams)
    f.mark_pool_stale(club)
while f.update_stale_pools():
    pass
client = Client()
client.force_login(user, "django.contrib.auth.backends.ModelBackend")
match, scored = f.matches_of(tonight).filter(status="pending").order_by("pk")[:2]
rows = dict(club=club, player=players[0], team=teams[0], season=season, tournament=tonight)
ids = {name: row.pk for name, row in (rows | {"match": match, "scored": scored}).items()}
print(json.dumps(ids | {"session": client.session.session_key, "token": token_for(user)}))
"""
RATE = """
from ratings.recompute.updating import update_stale_pools
while update_stale_pools():
    pass
"""


class Version:
    """One version's web server, and the organiser's browser."""

    def __init__(self, site: Site, pid: int, facts: dict[str, Any]) -> None:
        self.site, self.pid, self.facts = site, pid, facts
        self.browser, self.scores = requests.Session(), 0
        self.browser.trust_env = False
        self.browser.cookies.set("sessionid", facts["session"])

    def save_a_score(self) -> None:
        api, route = self.site.api(self.facts["token"]), f"matches/{self.facts['scored']}/"
        self.scores += 1
        revision = api.ok("get", route)["revision"]
        api.ok("put", f"{route}result/", victory_points=[5, self.scores % 5], revision=revision)

    def milliseconds(self, page: str) -> float:
        before = cpu_seconds(self.pid)
        answer = self.browser.get(self.site.url + page.format(**self.facts), allow_redirects=False)
        used = cpu_seconds(self.pid) - before
        assert answer.status_code == 200 and "/accounts/logout/" in answer.text, answer.url
        return 1000 * used


def filled_release(folder: Path) -> tuple[Site, dict[str, Any]]:
    """The release's site with the ids of its rows. It is filled unless the folder has it."""
    site, facts = release_site(folder), folder / "facts.json"
    if not facts.exists():
        facts.write_text(site.python(FILL))
    return site, json.loads(facts.read_text())


def times_of(page: str, versions: list[Version], repeats: int) -> list[float]:
    """For each version: a view just after a score, and then the next one."""
    rows = []
    for _ in range(1 + repeats):
        row = []
        for version in versions:
            version.save_a_score()
            row += [version.milliseconds(page), version.milliseconds(page)]
        rows.append(row)
    return [median(column) for column in zip(*rows[1:], strict=True)]


def show_row(name: str, times: list[float]) -> bool:
    """Print the release's two times beside today's, and say whether both meet the target."""
    pairs = list(zip(times[:2], times[2:], strict=True))
    columns = "".join(f"{was:8.1f}{now:8.1f}{now / was:8.2f}" for was, now in pairs)
    print(f"{name:20}{columns}", flush=True)
    return all(now <= MOST_RATIO * was for was, now in pairs)


@click.command(context_settings={"show_default": True})
@click.option("--repeats", default=15)
@click.option("--only", default="", help="A pattern for the pages' names.")
@click.option("--keep", type=click.Path(path_type=Path), help="Reuse the release's site from here.")
def main(repeats: int, only: str, keep: Path | None) -> None:
    os.environ.pop("DATABASE_URL", None)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        old, facts = filled_release(keep.resolve() if keep else folder)
        new = Site(folder / "today")
        shutil.copytree(old.data, new.data)
        new.add_user("second")
        new.python(RATE)
        versions = [
            Version(old, stack.enter_context(serving(old, RELEASE_SERVER)), facts),
            Version(new, stack.enter_context(serving(new, "sixtyfive.server.web")), facts),
        ]
        print(f"{'Milliseconds of CPU':20}{'just after a score':>24}{'the next view':>24}")
        print(f"{'':20}{'   0.2.0   today   ratio' * 2}")
        missed, all_times = [], []
        for name in filter(re.compile(only).search, PAGES):
            all_times.append(times_of(PAGES[name], versions, repeats))
            if not show_row(name, all_times[-1]):
                missed.append(name)
        show_row("Together", [sum(column) for column in zip(*all_times, strict=True)])
    print(f"Over {MOST_RATIO} of the release's time: {', '.join(missed) or 'none'}.")
    raise SystemExit(bool(missed))


if __name__ == "__main__":
    main()
