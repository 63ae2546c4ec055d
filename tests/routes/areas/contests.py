from functools import partial

from games.bots.sandbox import sandbox_state
from games.models import BotVersion, Match
from tests.routes.route import ADMIN, EVERYONE, LOGGED_IN, MEMBERS, ORGANISERS, Route
from tests.support.uploads import file_of

AUTHOR = frozenset({"author"})
RUNS_BOTS = sandbox_state().runs_bots
InContest = partial(Route, rival=False, note="in a contest")
OpenToRival = partial(InContest, rival=True)


def club(world):
    return [world.club.pk]


def contest(world):
    return [world.contest.pk]


def members_contest(world):
    world.contest.members_only = True
    world.contest.save()
    return contest(world)


def sealed(world):
    own = BotVersion.objects.filter(submission__tournament=world.contest)
    return own.get(bot__owner=world.users["author"])


def version(world):
    return [sealed(world).pk]


def bot(world):
    return [sealed(world).bot_id]


def match(world):
    return [Match.objects.get(ns__a=sealed(world).player).pk]


def a_file(world):
    return {"file": file_of()}


def a_name(world):
    return {"name": "Class"}


ROUTES = [
    Route("contest-new", ORGANISERS, club),
    Route("contest-new", ORGANISERS, club, "POST", a_name, status=302),
    OpenToRival("tournament", EVERYONE, contest),
    InContest("tournament-control", ORGANISERS, contest),
    InContest("tournament-settings", ORGANISERS, contest),
    OpenToRival("contest-submit", LOGGED_IN, contest),
    OpenToRival("contest-submit", LOGGED_IN, contest, "POST", a_file),
    InContest("contest-start", ORGANISERS, contest),
    InContest("contest-start", ORGANISERS, contest, "POST", status=302),
    InContest("contest-link", ORGANISERS, contest, "POST", status=302),
    InContest("contest-authors", ORGANISERS, lambda world: [*contest(world), "csv"]),
    InContest("contest-sources", ORGANISERS, contest),
    OpenToRival("api-contest-submissions", LOGGED_IN, contest),
    OpenToRival(
        "api-contest-submissions",
        MEMBERS,
        members_contest,
        "POST",
        a_file,
        multipart=True,
        status=201 if RUNS_BOTS else 409,
    ),
    InContest("api-contest-authors", ORGANISERS, contest),
    InContest("api-contest-sources", ORGANISERS, contest),
    # A sealed submission, and its matches against the house.
    InContest("bot", AUTHOR | ADMIN, bot),
    InContest("bot-logs", AUTHOR, bot),
    InContest("bot-matches", AUTHOR | ORGANISERS, version),
    InContest("bot-source", AUTHOR | ORGANISERS, version),
    InContest("api-bot-detail", AUTHOR | ORGANISERS, version),
    InContest("api-bot-logs", AUTHOR | ORGANISERS, version),
    InContest("match", AUTHOR, match),
    InContest("api-match-detail", AUTHOR, match),
]
