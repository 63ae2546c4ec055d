from games.scoring.sheets import Sheet
from tests.routes.arguments import entry, running
from tests.routes.route import EVERYONE, ORGANISERS, Route
from tests.support import tournaments
from tests.support.tournaments import add_entry
from tournaments.desk.actions import adjust_points, set_prizes
from tournaments.entries.actions import Details
from tournaments.entries.changes import remove_entry, update_entry
from tournaments.models import Payer
from tournaments.ranking.prizes import Prize
from tournaments.results.actions import record_result
from tournaments.rounds.actions import pair_next_round

PRIZES = {"prizes": [{"amount": "50"}, {"item": "A ham"}]}
PENALTY = {"points": -20, "reason": "Late"}


def concours(world):
    """Round 1 is played, there are prizes and two clubs, and one entry waits."""
    size = 4 * world.scale
    options = {"deals_per_match": 8, "ranking": "points", "fee": 10, "capacity": size}
    tournament = tournaments.people_tournament(size + 1, club=world.club, **options)
    for one in tournament.entries.all():
        update_entry(None, one, affiliation=f"Club {one.number % 2}", paid=one.number > 2)
    set_prizes(None, tournament, [Prize(50), Prize(None, "Jambon")])
    pair_next_round(None, tournament)
    for match in tournaments.unplayed(tournament):
        record_result(None, match, Sheet(totals=(281, 239)))
    world.concours = tournament
    return [tournament.pk]


def waiting(world):
    concours(world)
    return [world.concours.entries.get(waiting=True).pk]


def owed_back(world):
    """Some entries that had paid are removed."""
    concours(world)
    for number in range(world.scale):
        names = [f"Partie {number}", f"Parti {number}"]
        remove_entry(None, add_entry(None, world.concours, names, details=Details(paid=True)))
    return [world.concours.pk]


def payer(world):
    owed_back(world)
    return [Payer.objects.filter(tournament=world.concours, entry=None).earliest("pk").pk]


def penalised(world):
    concours(world)
    world.penalised = world.concours.entries.earliest("pk")
    adjust_points(None, world.penalised, -20, "Retard")
    return [world.penalised.pk]


def penalty(world):
    return [*penalised(world), world.penalised.adjustments[0]["id"]]


ROUTES = [
    Route("tournament-prizes", EVERYONE, concours),
    Route("tournament-summary", EVERYONE, concours),
    Route("print-prizes", EVERYONE, concours),
    Route("print-door-list", ORGANISERS, concours),
    Route("tournament-set-prizes", ORGANISERS, concours),
    Route(
        "tournament-set-prizes",
        ORGANISERS,
        running,
        "POST",
        lambda w: {"amount1": "12,5"},
        status=302,
    ),
    Route("entry-paid", ORGANISERS, entry, "POST", lambda w: {"paid": "yes"}, status=302),
    Route("entry-place", ORGANISERS, waiting, "POST", status=302),
    Route("entry-adjust", ORGANISERS, penalised),
    Route(
        "entry-adjust",
        ORGANISERS,
        penalised,
        "POST",
        lambda w: {"sign": 1, "points": 5, "reason": "Far"},
        status=302,
    ),
    Route("entry-unadjust", ORGANISERS, penalty, "POST", status=302),
    Route("desk-export", ORGANISERS, lambda w: [*concours(w), "csv"]),
    Route("api-desk-export", ORGANISERS, concours),
    Route("tournament-payments", ORGANISERS, owed_back),
    Route("payer-refund", ORGANISERS, payer, "POST", status=302),
    Route(
        "tournament-share-prizes",
        ORGANISERS,
        concours,
        "POST",
        lambda w: {"share": "yes"},
        status=302,
    ),
    Route("api-share-prizes", ORGANISERS, concours, "PUT", lambda w: {"share": True}),
    Route("api-payments", ORGANISERS, owed_back),
    Route("api-refund", ORGANISERS, payer, "POST"),
    Route("api-takings", ORGANISERS, owed_back),
    Route("api-prizes", EVERYONE, concours),
    Route("api-prizes", ORGANISERS, running, "PUT", lambda w: PRIZES),
    Route("api-affiliations", EVERYONE, concours),
    Route("api-summary", EVERYONE, concours),
    Route("api-entry-place", ORGANISERS, waiting, "POST"),
    Route("api-adjustments", ORGANISERS, penalised, "POST", lambda w: PENALTY),
    Route("api-adjustment", ORGANISERS, penalty, "DELETE"),
]
