"""What goes on while the faults strike: bots play, and an organiser types scores."""

import math
import threading
from collections import Counter
from contextlib import closing, suppress
from itertools import combinations_with_replacement
from pathlib import Path

import requests
from requests.adapters import HTTPAdapter, Retry

from tests.support.fronting import Events
from tests.support.serving import wait_for

GREEDY = Path(__file__).resolve().parents[2] / "fixtures/greedy.py"
# A match that several faults in a row happened to hit would rightly be set aside.
UNTIL_RETRIES_END = """
import time
from games.models import Match
while Match.objects.filter(status__in=["pending", "running"], attempts__gt=1).exists():
    time.sleep(0.2)
"""


def listed(api, route):
    rows, page = [], 1
    while page:
        answer = api.ok("get", f"{route}&page_size=1000&page={page}")
        rows += answer["results"]
        page = page + 1 if answer["next"] else None
    return rows


class BotLeague:
    """A round robin of six teams, half with an uploaded bot. Another starts if it ends too soon."""

    def __init__(self, site, matches):
        self.site, self.api = site, site.api(site.admin_token)
        # PostgreSQL may restart once more just after its disk was full.
        self.api.mount("http://", HTTPAdapter(max_retries=Retry(12, status_forcelist=[503])))
        # A kept connection would not survive the web server's death.
        self.api.headers["Connection"] = "close"
        self.club = self.api.ok("post", "clubs/", name="Bots")["id"]
        self.matches_per_pairing = 2 * math.ceil(matches / 15 / 2)
        self.tournaments = []
        self.first_seen = {}
        files = {"file": ("greedy.py", GREEDY.read_bytes())}
        upload = self.api.post("bots/", data={"name": "greedy"}, files=files).json()
        assert "id" in upload, upload
        wait_for(lambda: self.api.ok("get", f"bots/{upload['id']}/")["status"] == "ready")
        bots = {bot["name"]: bot["id"] for bot in listed(self.api, "bots/?")}
        self.bots = [bots["greedy"], bots["steady"], bots["random"]]

    def _start(self):
        tournament = self.api.ok(
            "post",
            "tournaments/",
            club=self.club,
            name=f"League {len(self.tournaments) + 1}",
            kind="bots",
            format="round_robin",
            matches_per_pairing=self.matches_per_pairing,
        )["id"]
        for pair in combinations_with_replacement(self.bots, 2):
            self.api.ok("post", f"tournaments/{tournament}/entries/", bots=pair)
        self.api.ok("post", f"tournaments/{tournament}/rounds/")
        self.tournaments.append(tournament)

    def keep_going(self):
        if not self.tournaments or self._is_over():
            self._start()

    def _is_over(self):
        return self.api.ok("get", f"tournaments/{self.tournaments[-1]}/")["status"] == "finished"

    def matches(self, last_only=False):
        tournaments = self.tournaments[-1:] if last_only else self.tournaments
        matches = [m for t in tournaments for m in listed(self.api, f"matches/?tournament={t}")]
        for match in matches:
            if match["status"] == "finished":
                self.first_seen.setdefault(match["id"], match)
        failed = [match["id"] for match in matches if match["status"] == "failed"]
        assert not failed, f"The site gave up on the matches {failed}."
        return matches

    def wait_for_play(self):
        """Until one more match has finished, so that each fault finds the site at work."""

        def has_moved():
            self.keep_going()
            self.matches(last_only=True)
            return len(self.first_seen) > before

        self.site.python(UNTIL_RETRIES_END)
        self.matches(last_only=True)
        before = len(self.first_seen)
        wait_for(has_moved, seconds=300, every=0.5)

    def wait_for_the_end(self):
        wait_for(lambda: not self.matches(last_only=True) or self._is_over(), 3600, every=3)


class Scorer(threading.Thread):
    """Enters and corrects the scores of a club's round robin, and notes what the site answered."""

    def __init__(self, site, rng):
        super().__init__(daemon=True)
        self.site, self.rng = site, rng
        self.api = site.api(site.admin_token)
        self.club = self.api.ok("post", "clubs/", name="People")["id"]
        tournament = self.api.ok(
            "post", "tournaments/", club=self.club, name="Long", kind="people", format="round_robin"
        )
        self.tournament, self.page = tournament["id"], tournament["page"]
        for team in range(24):
            players = [f"Player {team}a", f"Player {team}b"]
            self.api.ok("post", f"tournaments/{self.tournament}/entries/", players=players)
        # For each match, the last acknowledged score and any sent since without an answer.
        self.possible = {}
        self.acknowledged = 0
        self.statuses = Counter()
        self.stopped = threading.Event()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.stopped.set()
        self.join()

    def run(self):
        self.api.hooks["response"] = [lambda r, **_: self.statuses.update([r.status_code])]
        while not self.stopped.wait(0.4):
            try:
                self._act()
            except requests.RequestException:
                continue

    def _act(self):
        answer = self.api.get(f"matches/?tournament={self.tournament}&page_size=1000")
        answer.raise_for_status()
        matches = answer.json()["results"]
        pending = [match for match in matches if match["status"] == "pending"]
        if not pending and len(matches) < 20 * 12:
            self.api.post(f"tournaments/{self.tournament}/rounds/")
            return
        correcting = not pending or self.rng.random() < 0.2
        match = self.rng.choice(matches if correcting else pending)
        score = (5, self.rng.randrange(5))[:: self.rng.choice([1, -1])]
        self.possible.get(match["id"], set()).add(score)
        sheet = {"victory_points": score, "revision": match["revision"]}
        if self.api.put(f"matches/{match['id']}/result/", json=sheet).status_code == 200:
            self.possible[match["id"]] = {score}
            self.acknowledged += 1
        # Keeps the cached standings in use, so that a stale copy would show.
        self.api.get(f"tournaments/{self.tournament}/standings/")

    def wait_for_a_score(self):
        before = self.acknowledged
        wait_for(lambda: self.acknowledged > before)

    def hear_of_a_score(self):
        """As a live page does. It connects again while the database is still coming back."""

        def hear():
            events = Events(self.site.port, f"/api/v1/tournaments/{self.tournament}/events/")
            with closing(events), suppress(TimeoutError):
                return next(events, None)

        wait_for(hear)

    def read_the_page(self):
        with requests.Session() as browser:
            browser.trust_env = False
            page = self.page if "://" in self.page else self.site.url + self.page
            browser.get(page, timeout=120).raise_for_status()
