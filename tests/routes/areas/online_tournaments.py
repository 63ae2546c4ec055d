from tests.routes.route import EVERYONE, ORGANISERS, Route
from tests.support import tournaments
from tests.support.online import play_match
from tournaments.rounds.actions import pair_next_round


def paired(world):
    options = {"mode": "online", "deals_per_match": 1, "ranking": "field"}
    world.online = tournaments.people_tournament(2 * world.scale, club=world.club, **options)
    pair_next_round(None, world.online)
    return [world.online.pk]


def round_over(world):
    paired(world)
    for match in tournaments.unplayed(world.online):
        play_match(match)
    return [world.online.pk, 1]


def seated_entry(world):
    paired(world)
    return [world.online.entries.earliest("pk").pk]


ROUTES = [
    Route("tournament-tables", ORGANISERS, paired),
    Route("tournament-deal", EVERYONE, lambda world: [*round_over(world), 1]),
    Route("api-tournament-tables", ORGANISERS, paired),
    Route("api-round-deals", EVERYONE, round_over),
    Route("api-entry-seats", ORGANISERS, seated_entry),
]
