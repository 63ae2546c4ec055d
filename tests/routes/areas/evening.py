from games.models import Match
from games.scoring.sheets import Sheet
from tests.routes.arguments import (
    club,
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
from tests.routes.route import ADMIN, EVERYONE, LOGGED_IN, ORGANISERS, Route
from tests.support import tournaments
from tests.support.evening import Evening
from tests.support.tournaments import add_entry
from tournaments.history.loading import History
from tournaments.history.progress import matches_of
from tournaments.results.queries import Told
from tournaments.rounds.actions import pair_next_round

OPTIONS = {"name": "Friday", "format": "swiss", "target": 5, "qualifiers": 2, "seeding": "lot"}
TEAM = {"player1": "Ann", "player2": "Bea"}
SCORE = {"ns": 5, "ew": 3}
SEEN = {"seen": Told("NS", "", "", Sheet((), (5, 3), winner="NS")).seen}


def unpaired_entry(world):
    return [world.open_tournament.entries.first().pk]


def registered(world):
    return tournaments.people_tournament(1, club=world.club, self_registration=True).entries.get()


def bots(world):
    return [tournaments.bot_tournament(club=world.club).pk]


def with_a_failure(world):
    tournament = tournaments.bot_tournament(club=world.club)
    pair_next_round(None, tournament)
    matches_of(tournament).update(status=Match.Status.FAILED)
    return [tournament.pk]


def reported_by_the_others(world):
    return [world.match.leg.pairing.places.get(side="EW").entry.token, *reported(world)]


def two_entries(world):
    return {"entry1": world.entry.pk, "entry2": History.of(world.tournament).byes_of(1)[0]}


def late_and_bye(world):
    return {**two_entries(world), "entry1": add_entry(None, world.tournament, ["Y", "Z"]).pk}


def one_table(world):
    one, other = tournaments.entries_of(world.open_tournament)[:2]
    return {"table1_1": one.pk, "table1_2": other.pk, "left_out": "absent"}


def tied(world):
    """A pool of three in which each has beaten one other, by the same score."""
    if tournament := world.club.tournaments.filter(name="Tied").first():
        return tournament
    return Evening("pools", 3, world.club, name="Tied").play_to_a_tie().tournament


def tie_order(world):
    return list(tied(world).entries.order_by("-pk").values_list("pk", flat=True))


def tie_places(world):
    return {f"place{number}": pk for number, pk in enumerate(tie_order(world), 1)}


def button(name, args, data=None, who=ORGANISERS):
    given = data if callable(data) else lambda world: data or {}
    return Route(name, who, args, "POST", given, status=302)


def form(name, args, data=None, who=ORGANISERS):
    return [Route(name, who, args), button(name, args, data, who)]


ROUTES = [
    *form("tournament-new", club, OPTIONS),
    *form("tournament-settings", still_open, OPTIONS),
    *form("tournament-delete", running),
    *form("tournament-register", taking_registrations, TEAM, EVERYONE),
    Route("tournament-register", LOGGED_IN, bots, note="bots"),
    Route("tournament-control", ORGANISERS, running),
    *form("tournament-desk", still_open, TEAM),
    button("tournament-check-in", still_open),
    *form("tournament-seeding", still_open),
    Route("tournament-links", ORGANISERS, running),
    *form("tournament-pair", still_open, {"number": 1}),
    *form("tournament-swap", running, two_entries),
    *form("tournament-seat", running, late_and_bye),
    *form("tournament-tie", lambda w: [tied(w).pk, tie_order(w)[0]], tie_places),
    Route("api-ties", ORGANISERS, lambda w: [tied(w).pk]),
    Route(
        "api-ties", ORGANISERS, lambda w: [tied(w).pk], "PUT", lambda w: {"entries": tie_order(w)}
    ),
    button("tournament-clock", running),
    *form("tournament-finish", running, {"abandon": "on"}),
    button("tournament-reopen", ended_early),
    button("tournament-retry", with_a_failure, who=ADMIN),
    *form("round-by-hand", lambda w: [*still_open(w), 1], one_table),
    *form("round-undo", round_1),
    *form("round-scores", round_1, {"table": 1, **SCORE}),
    *form("entry-edit", entry, {"name": "Trumps"}),
    button("entry-check-in", entry, {"checked_in": "yes"}),
    *form("entry-replace", entry, lambda w: {"leaving": w.entry.team.a_id, "coming": "Zoé"}),
    *form("entry-withdraw", entry),
    button("entry-reinstate", withdrawn),
    *form("entry-remove", unpaired_entry),
    *form("entry-renew", entry),
    *form("match-score", match, SCORE),
    button("match-confirm", reported, SEEN),
    *form("match-clear", lambda w: [w.finished_match.pk], {"revision": 1}),
    Route("match-slip", EVERYONE, match),
    Route("entry-link", EVERYONE, lambda w: [w.entry.token]),
    Route("entry-share", EVERYONE, lambda w: [w.entry.token]),
    Route("unsent-form", LOGGED_IN, status=302),
    Route("your-table", EVERYONE),
    *form("registration-edit", lambda w: [registered(w).token], TEAM, EVERYONE),
    *form("registration-cancel", lambda w: [registered(w).token], who=EVERYONE),
    Route("api-registration", ORGANISERS, lambda w: [registered(w).pk], "PATCH"),
    Route("api-registration", ORGANISERS, lambda w: [registered(w).pk], "DELETE"),
    *form("entry-report", lambda w: [w.entry.token, w.match.pk], SCORE, EVERYONE),
    button("entry-confirm", reported_by_the_others, SEEN, EVERYONE),
]
