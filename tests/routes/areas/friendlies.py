from club_year.friendlies.actions import record_friendly
from tests.routes.arguments import club
from tests.routes.route import EVERYONE, MEMBERS, ORGANISERS, Route
from tests.support import factories, tournaments

SEATS = {"north": "Ann", "south": "Bob", "east": "Cy", "west": "Di"}
SIDES = {"ns": ["Ann", "Bob"], "ew": ["Cy", "Di"]}


def recorded_by(user, world):
    return [record_friendly(user, world.club, *SIDES.values(), tournaments.NS_WINS, repeat=True).pk]


def reported(world):
    """Recorded by the member, who may change it and cannot confirm it."""
    return recorded_by(world.users["member"], world)


def counted(world):
    return recorded_by(world.organiser, world)


def with_friendlies(world):
    for _ in range(world.scale):
        reported(world)
        counted(world)
    return club(world)


def link(world):
    return [world.club.matches.get(pk=reported(world)[0]).friendly.token]


def four_players(world):
    return {"players": [factories.make_player(world.club).pk for _ in range(4)]}


ROUTES = [
    Route("friendly-list", EVERYONE, with_friendlies),
    Route("friendly-new", MEMBERS, with_friendlies),
    Route("friendly-new", MEMBERS, club, data=lambda w: SEATS, note="the score"),
    Route("friendly-new", MEMBERS, club, "POST"),
    Route("match", EVERYONE, reported, note="a friendly"),
    Route("friendly-link", EVERYONE, link),
    Route("friendly-link", EVERYONE - {"member"}, link, "POST", status=302),
    Route("friendly-confirm", ORGANISERS, reported, "POST", status=302),
    Route("friendly-correct", ORGANISERS, counted),
    Route(
        "friendly-correct",
        MEMBERS,
        reported,
        "POST",
        lambda w: {"ns": 2, "ew": 5, "revision": 1},
        status=302,
    ),
    Route("friendly-players", ORGANISERS, counted),
    Route("friendly-players", MEMBERS, reported, "POST", lambda w: SEATS, status=302),
    Route("friendly-delete", MEMBERS, reported),
    Route("friendly-delete", ORGANISERS, counted, "POST", status=302),
    Route(
        "api-match-list",
        MEMBERS,
        method="POST",
        data=lambda w: {"club": w.club.pk, **SIDES, "victory_points": [5, 2], "repeat": True},
    ),
    Route("api-match-detail", ORGANISERS, counted, "PATCH", lambda w: {"ns": ["Ann", "Ed"]}),
    Route("api-match-detail", ORGANISERS, counted, "DELETE"),
    Route("api-match-confirm", ORGANISERS, reported, "POST", note="a friendly"),
    Route("api-match-reports", MEMBERS, reported, note="a friendly"),
    Route(
        "api-match-result",
        ORGANISERS,
        counted,
        "PUT",
        lambda w: {"victory_points": [1, 5], "revision": 1},
        note="a friendly",
    ),
    Route("api-fair-pairs", EVERYONE, club, data=four_players),
]
