"""Four guests who play at an online table while the faults strike."""

import threading
from collections import Counter
from contextlib import suppress

import requests

from engine import SEATS
from tests.support.serving import wait_for

# Shorter than the long sleep, and far longer than these guests ever take.
SECONDS_A_CARD = 30


class Guests(threading.Thread):
    """Play one match after another, and note each card that the site acknowledged."""

    def __init__(self, site, rng):
        super().__init__(daemon=True)
        self.api, self.rng = site.api(), rng
        self.api.headers["Connection"] = "close"
        self.table = self.api.ok("post", "tables/", target=1, seconds=SECONDS_A_CARD)["id"]
        route = f"tables/{self.table}/sit/"
        self.tokens = {s: self.api.ok("post", route, seat=s, name=s)["token"] for s in SEATS}
        # For each table, the card that was acknowledged at each position.
        self.cards = {}
        self.statuses = Counter()
        self.stopped = threading.Event()

    @property
    def acknowledged(self):
        return sum(map(len, self.cards.values()))

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.stopped.set()
        self.join()

    def run(self):
        self.api.hooks["response"] = [lambda r, **_: self.statuses.update([r.status_code])]
        while not self.stopped.wait(0.3):
            with suppress(requests.RequestException):
                self._act()

    def finish_the_match(self):
        while (table := self._ask("N", "get"))["status"] != "finished":
            self._move(table)

    def wait_for_a_card(self):
        before = self.acknowledged
        wait_for(lambda: self.acknowledged > before)

    def _act(self):
        table = self._ask("N", "get")
        if table["status"] == "finished":
            self.table = self._ask("N", "post", "rematch/")["id"]
        else:
            self._move(table)

    def _move(self, table):
        if table["status"] == "waiting":
            absent = next(seat for seat in SEATS if not table["seats"][seat]["arrived"])
            self._ask(absent, "post", "sit/", seat=absent)
            return
        seat, position = table["turn"], table["position"]
        card = self.rng.choice(self._ask(seat, "get")["view"]["legal"])
        self._ask(seat, "post", "play/", card=card, position=position)
        self.cards.setdefault(self.table, {})[position] = card

    def _ask(self, seat, method, action="", /, **body):
        headers = {"Seat-Token": self.tokens[seat]}
        route = f"tables/{self.table}/{action}"
        answer = self.api.request(method, route, headers=headers, json=body or None)
        answer.raise_for_status()
        return answer.json()
