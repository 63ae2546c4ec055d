"""A Swiss round paired and stored through the API: `python -m benchmarks.swiss_round`.

A field and one a tenth its size play the same number of rounds, turn about, on a new SQLite site.
The request goes through all of Django, from the token to the JSON of every match.
"""

import argparse
import os
import random
import tempfile
import time
from importlib import import_module
from statistics import median

MOST_SECONDS, MOST_RATIO = 1.0, 30


class Swiss:
    def __init__(self, size: int, rounds: int) -> None:
        from rest_framework.test import APIClient

        from clubs.models import ApiToken, Club, User
        from tournaments.entries.actions import NewEntry, add_entries
        from tournaments.setup.actions import create_tournament

        club = Club.objects.create(name=f"Club of {size}")
        self.tournament = create_tournament(None, club, name="Swiss", planned_rounds=rounds)
        add_entries(None, self.tournament, [NewEntry([f"A {n}", f"B {n}"]) for n in range(size)])
        user = User.objects.create(username=f"organiser{size}", is_superuser=True)
        ApiToken.objects.create(user=user, digest=ApiToken.digest_of(user.username))
        self.client = APIClient(headers={"Authorization": f"Token {user.username}"})
        self.wall: list[float] = []
        self.cpu: list[float] = []

    def pair(self) -> None:
        route = f"/api/v1/tournaments/{self.tournament.pk}/rounds/"
        wall, cpu = time.perf_counter(), time.process_time()
        response = self.client.post(route, SERVER_NAME="localhost")
        self.wall.append(time.perf_counter() - wall)
        self.cpu.append(time.process_time() - cpu)
        assert response.status_code == 201, response.content

    def play(self, rng: random.Random) -> None:
        from django.db import transaction

        from games.scoring.results import store_sheet
        from games.scoring.sheets import Sheet, complete
        from tournaments.history.progress import matches_of

        with transaction.atomic():
            for match in matches_of(self.tournament).filter(status="pending"):
                losers = rng.randrange(5)
                sheet = Sheet(victory_points=rng.choice([(5, losers), (losers, 5)]))
                store_sheet(match, complete(sheet, match.target))


def measure(size: int, rounds: int) -> bool:
    from django.core.management import call_command
    from django.db import connection

    call_command("migrate", verbosity=0)
    Swiss(4, 1).pair()  # a process's first request pays for its imports
    fields = {teams: Swiss(teams, rounds) for teams in (size // 10, size)}
    rng = random.Random(0)
    for _ in range(rounds):
        for swiss in fields.values():
            swiss.pair()
            swiss.play(rng)
    connection.close()
    for teams, swiss in fields.items():
        print(
            f"{teams:5} teams: median {median(swiss.wall):.3f} s, slowest {max(swiss.wall):.3f} s;"
            f" CPU median {median(swiss.cpu):.3f} s"
        )
    small, large = fields.values()
    ratio = median(large.cpu) / median(small.cpu)
    print(f"Ten times the teams take {ratio:.1f} times the CPU (at most {MOST_RATIO}).")
    return ratio <= MOST_RATIO and median(large.wall) < MOST_SECONDS


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--teams", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=10)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in ("DATABASE_URL", "REDIS_URL"):
            os.environ.pop(name, None)
        os.environ.update(SIXTYFIVE_DATA=folder, DJANGO_SETTINGS_MODULE="sixtyfive.settings")
        import_module("sixtyfive.wsgi")  # Django, set up as the web server has it
        return 0 if measure(arguments.teams, arguments.rounds) else 1


if __name__ == "__main__":
    raise SystemExit(main())
