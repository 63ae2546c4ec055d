"""A client for the sample site, and the steps that its maker and its test both take."""

import math

from django.core import mail
from django.test import Client, override_settings

from sixtyfive.workers.work import drain
from tournaments.rounds.bot_matches import advance_all

ADMIN_PASSWORD = "a made-up password"
# A result depends on the two entries alone, so the order of the matches changes no rank.
SHEETS = (
    {"victory_points": [5, 3]},
    {"deals": [[41, 24], [30, 35], [45, 20], [33, 32]]},
    {"victory_points": [1, 6]},
)
with_mail = override_settings(
    SENDS_MAIL=True,
    SITE_URL="http://localhost",
    EMAIL_BACKEND="django.core.mail.backends.locmem.EmailBackend",
)


class Visitor:
    """Calls the API in this process. A route is written without `/api/v1/`."""

    def __init__(self, token=None, **link_tokens):
        """A link's token is named for its header: `entry_token` is sent as `Entry-Token`."""
        headers = {name.replace("_", "-"): value for name, value in link_tokens.items()}
        if token:
            headers["Authorization"] = f"Token {token}"
        self.client = Client(headers=headers, HTTP_HOST="localhost")

    def log_in(self):
        """Log in to the pages too, as the admin."""
        form = {"username": "root", "password": ADMIN_PASSWORD}
        assert self.client.post("/accounts/login/", form).status_code == 302

    def get(self, route):
        return _answer(self.client.get(f"/api/v1/{route}"))

    def list(self, route):
        return self.get(route)["results"]

    def send(self, method, route, **body):
        request = getattr(self.client, method)
        return _answer(request(f"/api/v1/{route}", body, content_type="application/json"))

    def post(self, route, **body):
        return self.send("post", route, **body)

    def upload(self, route, **parts):
        return _answer(self.client.post(f"/api/v1/{route}", parts))


def _answer(response):
    assert response.status_code < 300, (response.request["PATH_INFO"], response.content[:500])
    return response.json() if response.content else None


def enter_results(organiser, tournament, most=None):
    """Give a result to the tournament's waiting matches. Returns how many there were."""
    waiting = organiser.list(f"matches/?tournament={tournament}&status=pending")[:most]
    deals = organiser.get(f"tournaments/{tournament}/")["deals_per_match"]
    for match in waiting:
        ns, ew = (min(match[side]["entries"]) for side in ("ns", "ew"))
        sheet = SHEETS[(ns + 2 * ew) % len(SHEETS)]
        if deals:
            points = deals * (20 + (3 * ns + 7 * ew) % 25)
            sheet = {"points": [points, deals * 65 - points]}
        organiser.send("put", f"matches/{match['id']}/result/", **sheet)
    return len(waiting)


def play_cards(table, seat_tokens, most=math.inf):
    """Play each seat's first legal card at an online table, until its match ends."""
    route, played = f"tables/{table}/", 0
    state = Visitor().get(route)
    while state["status"] == "playing" and played < most:
        player = Visitor(seat_token=seat_tokens[state["turn"]])
        card = player.get(route)["view"]["legal"][0]
        state = player.post(f"{route}play/", card=card, position=state["position"])
        played += 1
    return state


def finish(organiser, tournament):
    """Play a tournament to its end, from wherever it stands."""
    route = f"tournaments/{tournament}/"
    if organiser.get(route)["status"] == "open":
        organiser.post(f"{route}rounds/")
    if organiser.get(route)["kind"] == "bots":
        advance_all()
        drain()
        return
    for match in organiser.list(f"matches/?tournament={tournament}&status=reported"):
        organiser.post(f"matches/{match['id']}/confirm/")
    while organiser.get(route)["status"] == "running":
        if enter_results(organiser, tournament):
            continue
        if organiser.get(f"{route}rounds/")["count"] < organiser.get(route)["rounds"]:
            organiser.post(f"{route}rounds/", accept_rematches=True)
        else:
            organiser.post(f"{route}finish/")


def play_on(site):
    """End all that the sample site had begun, and return how it ended.

    `site` holds the secrets and the unsent requests that `sample.fill` returned.
    """
    admin, mail.outbox = Visitor(site["token"]), []
    tournaments = [tournament["id"] for tournament in admin.list("tournaments/")]
    with with_mail:
        drain()
    ending = {"mail": sorted([*sent.to, sent.subject, sent.body] for sent in mail.outbox)}
    report = site["report"]
    Visitor(entry_token=report["entry_token"]).post(f"matches/{report['match']}/confirm/")
    for sender, method, route, body in site.get("requests", []):
        Visitor(**sender).send(method, route, **body)
    ending["tables"] = {
        table: play_cards(table, tokens)["score"] for table, tokens in site.get("seats", {}).items()
    }
    for tournament in tournaments:
        finish(admin, tournament)
    ending["ranks"] = {str(number): final_ranks(admin, number) for number in tournaments}
    ending["uploads"] = {str(bot["id"]): bot["status"] for bot in admin.list("bots/")}
    return ending


def final_ranks(visitor, tournament):
    """Each entry's rank, by its id written as text, as JSON keeps it."""
    rows = visitor.list(f"tournaments/{tournament}/standings/")
    return {str(row["entry"]): row["rank"] for row in rows}
