"""A large pool of bots: `python -m benchmarks.ratings.many_bots [--versions 1000]`.

The results are made up, since only their number matters. It uses a throwaway SQLite database.
"""

import os
from collections.abc import Callable
from random import Random
from tempfile import TemporaryDirectory
from time import perf_counter, process_time

import click

from sixtyfive.cli.site import open_site


def timed(what: str, work: Callable[[], object]) -> None:
    wall, cpu = perf_counter(), process_time()
    work()
    print(f"{what:52}{perf_counter() - wall:6.2f} s, CPU {process_time() - cpu:6.2f} s", flush=True)


def fill(versions: int, matches: int) -> None:
    """Ten versions to a bot, and duplicates between any two. One match in 100 is forfeited."""
    from django.utils import timezone

    from clubs.models import Player, Team, User
    from games.bots.access import house_version
    from games.bots.actions import duplicate
    from games.models import Bot, BotVersion, Match

    random, teams = Random(0), [Team.of(*[house_version("steady").player] * 2)]
    for number in range(versions):
        if number % 10 == 0:
            bot = Bot.objects.create(owner=User.objects.create(username=f"a{number}"), name="bot")
        player = Player.objects.create(kind="bot", name=f"bot {number}")
        BotVersion.objects.create(bot=bot, number=number % 10 + 1, player=player, status="ready")
        teams.append(Team.of(player, player))
    points_a_match = {team: random.gauss(0, 7) for team in teams}
    played = []
    for _ in range(matches // 2):
        one, other = random.sample(teams, 2)
        for match in duplicate(one, other, status="finished", deal_count=7):
            lead = points_a_match[match.ns] - points_a_match[match.ew] + random.gauss(0, 9)
            match.ns_points, match.played_at = round(227.5 + lead), timezone.now()
            match.ew_points = 455 - match.ns_points
            match.winner = "NS" if lead + random.gauss(0, 8) > 0 else "EW"
            if random.random() < 0.01:
                match.winner, match.forfeit, match.forfeit_seat = "NS", "EW", "E"
            played.append(match)
    Match.objects.bulk_create(played, 2000)


def measure() -> None:
    from django.test import Client

    from games.models import Match
    from ladder.choosing import uncertainty_of
    from ladder.queries import ladder_standings
    from ratings.algorithms.joint import fit_jointly
    from ratings.recompute.matches import all_played, anchor_player
    from ratings.recompute.updating import mark_stale, update_stale_pools

    played = all_played()[1]
    timed("The fit alone", lambda: fit_jointly(played, anchor_player()))
    mark_stale(Match.objects.latest("id"))
    timed("From a new result to the stored ratings", update_stale_pools)
    rungs = [row.rung for row in ladder_standings()]
    timed("The errors by which the ladder chooses", lambda: uncertainty_of(rungs))
    browser = Client(HTTP_HOST="localhost")
    browser.get("/bots/")
    timed("The ladder's page", lambda: browser.get("/ladder/"))
    timed("A bot's page", lambda: browser.get("/bots/4/"))


@click.command()
@click.option("--versions", default=1000, show_default=True)
@click.option("--matches", default=100_000, show_default=True)
def main(versions: int, matches: int) -> None:
    with TemporaryDirectory() as folder:
        os.environ["SIXTYFIVE_DATA"] = folder
        open_site()
        from django.db import transaction

        with transaction.atomic():
            fill(versions, matches)
        measure()


if __name__ == "__main__":
    main()
