from games.bots.sandbox import sandbox_state
from tests.routes.route import ADMIN, EVERYONE, LOGGED_IN, Route
from tests.support.factories import house
from tests.support.uploads import file_of, ready_version

AUTHOR = frozenset({"author"})
RUNS_BOTS = sandbox_state().runs_bots


def version(world):
    """One that a newer version has replaced."""
    old, _ = (ready_version(world.users["author"]) for _ in range(2))
    return [old.pk]


def bot(world):
    return [ready_version(world.users["author"]).bot_id]


def an_upload(world):
    return {"name": "new", "file": file_of()}


def a_challenge(count):
    return lambda world: {"opponent": house("steady").pk, count: 2}


def a_budget(world):
    return {"matches_per_hour": 10}


ROUTES = [
    Route("bot-list", EVERYONE),
    Route("bot-starter", EVERYONE),
    Route("bot-guide", EVERYONE),
    Route("bot-starter-zip", EVERYONE, lambda world: ["c"]),
    Route("api-bot-dataset", EVERYONE),
    Route("bot", EVERYONE, bot),
    Route("bot-records", EVERYONE, version),
    Route("bot-upload", LOGGED_IN),
    Route("bot-upload", LOGGED_IN, method="POST", data=an_upload, status=302 if RUNS_BOTS else 200),
    Route("bot-change", AUTHOR, bot, "POST", lambda world: {"retired": "yes"}, status=302),
    Route("bot-logs", AUTHOR, bot),
    Route("bot-source", AUTHOR, version),
    Route("bot-discard", AUTHOR, version),
    Route("bot-discard", AUTHOR, version, "POST", status=302),
    Route("bot-matches", EVERYONE, version),
    Route("bot-choose", AUTHOR, version, "POST", status=302),
    Route("bot-challenge", AUTHOR, version),
    Route(
        "bot-challenge",
        AUTHOR,
        version,
        "POST",
        a_challenge("match_count"),
        status=302 if RUNS_BOTS else 200,
    ),
    Route("bot-disable", ADMIN, bot),
    Route("bot-disable", ADMIN, bot, "POST", status=302),
    Route("ladder", EVERYONE),
    Route("ladder-budget", ADMIN),
    Route("ladder-budget", ADMIN, method="POST", data=a_budget, status=302),
    Route("api-bot-list", EVERYONE),
    Route(
        "api-bot-list",
        LOGGED_IN,
        method="POST",
        data=an_upload,
        multipart=True,
        status=201 if RUNS_BOTS else 409,
    ),
    Route("api-bot-detail", EVERYONE, version),
    Route("api-bot-detail", AUTHOR, version, "PATCH", lambda world: {"retired": True}),
    Route("api-bot-records", EVERYONE, version),
    Route("api-bot-logs", AUTHOR, version),
    Route("api-bot-source", AUTHOR, version),
    Route("api-bot-discard", AUTHOR, version, "POST"),
    Route("api-bot-rating", EVERYONE, version),
    Route("api-bot-choose", AUTHOR, version, "POST"),
    Route("api-bot-challenge", EVERYONE, version),
    Route(
        "api-bot-challenge",
        AUTHOR,
        version,
        "POST",
        a_challenge("matches"),
        status=201 if RUNS_BOTS else 409,
    ),
    Route("api-bot-disable", ADMIN, version, "POST"),
    Route("api-bot-enable", ADMIN, version, "POST"),
    Route("api-ladder", EVERYONE),
    Route("api-ladder", ADMIN, method="PUT", data=a_budget),
    Route("api-ladder-standings", EVERYONE),
]
