"""A client for the sample site, and the steps that its maker and its test both take."""

from django.test import Client

from sixtyfive.work import drain
from tournaments.actions.bot_matches import advance_all

ADMIN_PASSWORD = "a made-up password"
# A result depends on the two entries alone, so the order of the matches changes no rank.
SHEETS = (
    {"victory_points": [5, 3]},
    {"deals": [[41, 24], [30, 35], [45, 20], [33, 32]]},
    {"victory_points": [1, 6]},
)


class Visitor:
    """Calls the API in this process. A route is written without `/api/v1/`."""

    def __init__(self, token=None, entry_token=None):
        headers = {"Authorization": token and f"Token {token}", "Entry-Token": entry_token}
        given = {name: value for name, value in headers.items() if value}
        self.client = Client(headers=given, HTTP_HOST="localhost")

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
    for match in waiting:
        ns, ew = (min(match[side]["entries"]) for side in ("ns", "ew"))
        sheet = SHEETS[(ns + 2 * ew) % len(SHEETS)]
        organiser.send("put", f"matches/{match['id']}/result/", **sheet)
    return len(waiting)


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


def final_ranks(visitor, tournament):
    """Each entry's rank, by its id written as text, as JSON keeps it."""
    rows = visitor.list(f"tournaments/{tournament}/standings/")
    return {str(row["entry"]): row["rank"] for row in rows}
