from games.models import Match
from tests.routes.arguments import (
    ended_early,
    entry,
    match,
    reported,
    round_1,
    running,
    still_open,
    taking_registrations,
    withdrawn,
)
from tests.routes.route import ADMIN, EVERYONE, ORGANISERS, Route
from tests.support import factories, tournaments
from tests.support.tournaments import add_entry
from tournaments.history.loading import History


def members_own(world):
    player = world.entry.team.a
    player.user = world.users["member"]
    player.save()
    return match(world)


def bye_and_latecomer(world):
    late = add_entry(None, world.tournament, ["Late", "Later"])
    return {"entries": [*History.of(world.tournament).byes_of(1), late.pk]}


def first_two(tournament):
    return {"entries": [entry.pk for entry in tournaments.entries_of(tournament)[:2]]}


def new_tournament(world):
    return {"club": world.club.pk, "name": "Cup", "kind": "people", "format": "swiss"}


def new_team(world):
    return {"players": ["Ana", "Bo"]}


def score(world):
    return {"victory_points": [5, 3]}


def played(format):
    return lambda world: [
        tournaments.play_out(tournaments.people_tournament(5 * world.scale, format, world.club)).pk
    ]


ROUTES = [
    Route("home", EVERYONE),
    Route("tournament-list", EVERYONE),
    Route("tournament", EVERYONE, running),
    Route("tournament-rounds", EVERYONE, running),
    Route("tournament-round", EVERYONE, round_1),
    Route("tournament-cross-table", EVERYONE, played("round_robin")),
    Route("tournament-bracket", EVERYONE, played("knockout")),
    Route("tournament-entry", EVERYONE, lambda w: [w.tournament.pk, w.entry.pk]),
    Route("tournament-pairing", EVERYONE, lambda w: [w.tournament.pk, w.match.leg.pairing_id]),
    Route("api-tournament-list", EVERYONE),
    Route("api-tournament-list", ORGANISERS, method="POST", data=new_tournament),
    Route("api-tournament-detail", EVERYONE, running),
    Route("api-tournament-detail", ORGANISERS, running, "PATCH", lambda w: {"name": "Cup"}),
    Route("api-tournament-detail", ORGANISERS, running, "DELETE"),
    Route("api-tournament-finish", ORGANISERS, still_open, "POST"),
    Route("api-tournament-reopen", ORGANISERS, ended_early, "POST"),
    Route(
        "api-tournament-seeding",
        ORGANISERS,
        still_open,
        "PUT",
        lambda w: first_two(w.open_tournament),
    ),
    Route("api-tournament-records", EVERYONE, lambda w: [w.bot_tournament.pk]),
    Route("api-standings", EVERYONE, running),
    Route("api-tournament-queue", EVERYONE, running),
    Route("tournament-queue", EVERYONE, running, is_region=True),
    Route("api-tournament-events", EVERYONE, running),
    Route("api-tournament-check-in", ORGANISERS, still_open, "POST"),
    Route("api-entries", EVERYONE, running),
    Route("api-entries", ORGANISERS, still_open, "POST", new_team),
    Route("api-entries", EVERYONE, taking_registrations, "POST", new_team, note="self"),
    Route("api-entries-one", EVERYONE, lambda w: [w.tournament.pk, w.entry.pk]),
    Route("api-entry-detail", EVERYONE, entry),
    Route("api-entry-detail", ORGANISERS, entry, "PATCH", lambda w: {"pinned_table": 3}),
    Route(
        "api-entry-detail",
        ORGANISERS,
        lambda w: [tournaments.entries_of(w.open_tournament)[0].pk],
        "DELETE",
    ),
    Route("api-entry-withdraw", ORGANISERS, entry, "POST"),
    Route("api-entry-reinstate", ORGANISERS, withdrawn, "POST"),
    Route(
        "api-entry-replace",
        ORGANISERS,
        entry,
        "POST",
        lambda w: {"leaving": w.entry.team.a_id, "coming": "Ana"},
    ),
    Route("api-entry-link", ORGANISERS, entry),
    Route("api-entry-link", ORGANISERS, entry, "POST"),
    Route("api-rounds", EVERYONE, running),
    Route("api-rounds", ORGANISERS, still_open, "POST"),
    Route("api-round", EVERYONE, round_1),
    Route("api-round", ORGANISERS, round_1, "DELETE"),
    Route("api-swap", ORGANISERS, running, "POST", lambda w: first_two(w.tournament)),
    Route("api-seat", ORGANISERS, running, "POST", bye_and_latecomer),
    Route("api-clock", ORGANISERS, running, "POST"),
    Route("api-match-list", EVERYONE),
    Route("api-match-detail", EVERYONE, match),
    Route("api-match-result", ORGANISERS, match, "PUT", score),
    Route("api-match-result", ORGANISERS | {"member"}, members_own, "PUT", score, note="player"),
    Route(
        "api-match-result",
        ORGANISERS,
        lambda w: [w.finished_match.pk],
        "DELETE",
        lambda w: {"revision": 1},
    ),
    Route("api-match-confirm", ORGANISERS, reported, "POST"),
    Route("api-match-reports", ORGANISERS, reported),
    Route("api-match-record", EVERYONE, lambda w: [w.bot_match.pk]),
    Route(
        "api-match-retry",
        ADMIN,
        lambda w: [factories.queue_bot_match(status=Match.Status.FAILED).pk],
        "POST",
    ),
]
