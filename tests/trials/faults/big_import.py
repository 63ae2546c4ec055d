"""A large import that is killed while it writes."""

import threading
import time
from contextlib import suppress
from random import Random

import psycopg
import requests

RESULTS = 3000
# The import's last table, so its players, teams and matches are written by then.
LINKING = """SELECT 1 FROM pg_locks
    WHERE relation = 'ratings_importedmatch'::regclass AND mode = 'RowExclusiveLock'"""


class BigImport(threading.Thread):
    def __init__(self, site, api):
        super().__init__(daemon=True)
        self.site, self.api = site, api
        self.club = api.ok("post", "clubs/", name="Imports")["id"]
        self.was_acknowledged = False
        self._size = 0

    def run(self):
        rng, lines = Random(0), ["date,a1,a2,b1,b2,score_a,score_b"]
        for _ in range(RESULTS):
            seated = ",".join(f"Player {n}" for n in rng.sample(range(500), 4))
            lines.append(f"2020-01-01,{seated},5,3")
        file = {"file": ("results.csv", "\n".join(lines))}
        with suppress(requests.RequestException):
            answer = self.site.api(self.site.admin_token).post(self._route("history"), files=file)
            self.was_acknowledged = answer.ok

    def wait_until_it_writes(self, postgres):
        """Or until it has ended, if that moment is missed."""
        while self.is_alive() and not self._is_writing(postgres):
            time.sleep(0.001)

    def _is_writing(self, postgres):
        if postgres:
            with psycopg.connect(postgres.url) as server:
                return bool(server.execute(LINKING).fetchall())
        # Only the import grows the file so fast, and it does so as it commits.
        size = sum(path.stat().st_size for path in self._files())
        grown, self._size = size - (self._size or size), size
        return grown > 200_000

    def _files(self):
        return [p for p in self.site.data.glob("site.sqlite3*") if p.suffix != ".sqlite3-journal"]

    def check(self):
        """Returns what became of it, which must be all or nothing."""
        matches = self.api.ok("get", f"matches/?club={self.club}")["count"]
        players = self.api.ok("get", self._route("players"))["count"]
        whole = (matches, players) == (RESULTS, 500)
        assert whole or not (matches or players or self.was_acknowledged), (matches, players)
        return "all" if whole else "nothing"

    def _route(self, name):
        return f"clubs/{self.club}/{name}/"
