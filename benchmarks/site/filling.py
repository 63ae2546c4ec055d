"""A site with a long past, written straight into the database. Needs Django loaded.

Two fifths of the matches are one club's evenings and the rest are ladder games, so that one
player's, one club's and one bot's history all grow with the site.
"""

import json
from datetime import datetime, timedelta
from itertools import combinations
from random import Random
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from club_year.seasons.actions import create_season
from clubs.models import AuditEvent, Club, Player, Team, User
from games.bots.access import house_version
from games.models import Bot, BotVersion, Match
from games.scoring.sheets import Sheet
from ratings.recompute.updating import mark_pool_stale, update_stale_pools
from tournaments.entries.actions import NewEntry, add_entries
from tournaments.history.progress import matches_of
from tournaments.models import Entry, Leg, Pairing, Place, Round, Tournament
from tournaments.pairing.berger import berger_round
from tournaments.results.actions import record_result
from tournaments.rounds.actions import pair_next_round
from tournaments.setup.actions import create_tournament

PLAYERS, BOTS, TEAMS_AN_EVENING, ROUNDS_AN_EVENING = 400, 20, 20, 5
LIVE_TEAMS, LIVE_ROUNDS_PLAYED = 200, 4
SPAN = timedelta(days=3650)


def fill(matches: int) -> None:
    """Fill the site with matches, and write the ids that a benchmark needs to the data folder."""
    random = Random(0)
    with transaction.atomic():
        club = Club.objects.create(name="A large club")
        players = [Player.objects.create(club=club, name=f"Player {n}") for n in range(PLAYERS)]
        teams = [Team.of(*players[at : at + 2]) for at in range(0, PLAYERS, 2)]
        count = matches * 2 // 5 // (TEAMS_AN_EVENING // 2 * ROUNDS_AN_EVENING)
        past = [
            _evening(random, club, random.sample(teams, TEAMS_AN_EVENING), _when(n, count))
            for n in range(count)
        ]
        bot = _ladder(random, matches * 3 // 5)
        season = create_season(None, club, name="Season", tournaments=past[-10:])
        live = _live_tournament(random, club, teams)
        mark_pool_stale(club)
        mark_pool_stale(None)
    while update_stale_pools():
        pass
    pending = matches_of(live).filter(status=Match.Status.PENDING).values_list("id", flat=True)
    ids = {"club": club, "player": players[0], "team": teams[0], "bot": bot, "season": season}
    found = {name: row.pk for name, row in (ids | {"tournament": live}).items()}
    (settings.DATA_DIR / "ids.json").write_text(json.dumps(found | {"pending": list(pending)}))


def _when(number: int, count: int) -> datetime:
    return timezone.now() - SPAN * (1 - number / count) - timedelta(days=1)


def _score(random: Random) -> tuple[int, int]:
    lost = random.randrange(5)
    return random.choice([(5, lost), (lost, 5)])


def _result(random: Random, played_at: datetime) -> dict[str, Any]:
    ns, ew = _score(random)
    return {
        "status": Match.Status.FINISHED,
        "played_at": played_at,
        "winner": "NS" if ns > ew else "EW",
        "ns_victory_points": ns,
        "ew_victory_points": ew,
    }


def _evening(random: Random, club: Club, teams: list[Team], at: datetime) -> Tournament:
    tournament = create_tournament(None, club, name=f"Evening of {at:%Y-%m-%d}", starts_at=at)
    tournament.status, tournament.total_rounds = Tournament.Status.FINISHED, ROUNDS_AN_EVENING
    tournament.save()
    entries = Entry.objects.bulk_create(Entry(tournament=tournament, team=team) for team in teams)
    rounds = Round.objects.bulk_create(
        Round(tournament=tournament, number=n + 1) for n in range(ROUNDS_AN_EVENING)
    )
    legs, places = [], []
    for round in rounds:
        for table, (ns, ew) in enumerate(berger_round(range(len(teams)), round.number).pairs, 1):
            pairing = Pairing(round=round, table=table)
            result = _result(random, at + timedelta(minutes=round.number))
            match = Match(kind="people", club=club, ns=teams[ns], ew=teams[ew], **result)
            legs.append(Leg(pairing=pairing, match=match))
            places += [
                Place(round=round, entry=entries[index], pairing=pairing, side=side)
                for index, side in ((ns, "NS"), (ew, "EW"))
            ]
    Pairing.objects.bulk_create(leg.pairing for leg in legs)
    Match.objects.bulk_create(leg.match for leg in legs)
    Leg.objects.bulk_create(legs)
    Place.objects.bulk_create(places)
    AuditEvent.objects.bulk_create(
        AuditEvent(club=club, verb="record_result", subject=f"match:{leg.match.pk}") for leg in legs
    )
    return tournament


def _ladder(random: Random, matches: int) -> Bot:
    """Add retired bots and their ladder games, which like all old ones have no cards."""
    author = User.objects.create(username="author")
    versions = [house_version("steady")]
    for number in range(BOTS):
        bot = Bot.objects.create(owner=author, name=f"bot {number}", retired=True)
        player = Player.objects.create(kind="bot", name=f"{bot.name} v1")
        versions.append(BotVersion.objects.create(bot=bot, number=1, player=player, status="ready"))
    meetings = list(combinations([Team.of(v.player, v.player) for v in versions], 2))
    duplicates = matches // 2
    for start in range(0, duplicates, 1000):
        Match.objects.bulk_create(
            Match(kind="bots", ns=ns, ew=ew, seed=f"{n:064x}", queued_at=at, **ladder_game)
            for n in range(start, min(start + 1000, duplicates))
            for at, pair in [(_when(n, duplicates), random.choice(meetings))]
            for ns, ew in (pair, pair[::-1])
            for ladder_game in [_result(random, at) | {"priority": Match.Priority.LADDER}]
        )
    return bot


def _live_tournament(random: Random, club: Club, teams: list[Team]) -> Tournament:
    tournament = create_tournament(None, club, name="Tonight", planned_rounds=9)
    add_entries(None, tournament, [NewEntry(team.players) for team in teams[:LIVE_TEAMS]])
    for _ in range(LIVE_ROUNDS_PLAYED):
        pair_next_round(None, tournament)
        for match in matches_of(tournament).filter(status=Match.Status.PENDING):
            record_result(None, match, Sheet(victory_points=_score(random)))
    pair_next_round(None, tournament)
    return tournament
