"""URL arguments that several areas need. Each puts the world in the state that it names."""

from tests.support import tournaments
from tournaments.entries.attendance import withdraw
from tournaments.results.actions import report_result
from tournaments.rounds.actions import finish_tournament


def club(world):
    return [world.club.pk]


def running(world):
    return [world.tournament.pk]


def still_open(world):
    return [world.open_tournament.pk]


def entry(world):
    return [world.entry.pk]


def match(world):
    return [world.match.pk]


def round_1(world):
    return [world.tournament.pk, 1]


def ended_early(world):
    finish_tournament(None, world.open_tournament)
    return still_open(world)


def taking_registrations(world):
    return [tournaments.people_tournament(0, club=world.club, self_registration=True).pk]


def withdrawn(world):
    withdraw(None, world.entry)
    return entry(world)


def reported(world):
    report_result(None, world.match, world.entry, tournaments.NS_WINS)
    return match(world)
