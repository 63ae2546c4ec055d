"""Bot matches that are really played, and stored without the queue."""

from engine import SEATS, house_bot, play_match
from games.scoring.results import store_record
from tests import factories


def played_bot_match(seed="a played match", target=5, **players):
    """steady against random. `players` puts another player in a seat."""
    match = factories.queue_bot_match(seed=seed, target=target)
    seated = dict(zip(SEATS, map(house_bot, ["steady", "random"] * 2), strict=True))
    store_record(match, play_match(seated | players, seed, target))
    return match
