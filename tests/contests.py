"""Contests for tests."""

from unittest.mock import patch

from engine.runner.program import Host
from engine.runner.table import SeatReport, play_table
from games.bots.playing import Played
from games.models import BotVersion, Trial
from games.scoring.results import seated
from tests.factories import house, make_club
from tests.games.uploading import file_of
from tournaments.contests import actions as submissions
from tournaments.setup.actions import create_tournament


def make_contest(club=None, **options):
    options = {"name": "Class", "kind": "bots", "format": "contest", "target": 1} | options
    return create_tournament(None, club or make_club(), **options)


def sent(author, contest, text=None):
    """A submission whose check is still to come. It needs no sandbox."""
    with patch("games.bots.actions.sandbox_state"):
        return submissions.submit_to_contest(author, contest, file_of(text))


def judge(version, status="ready"):
    """Give a submission its verdict without running it."""
    Trial.objects.filter(version=version).update(due_at=None)
    BotVersion.objects.filter(pk=version.pk).update(status=status)
    version.refresh_from_db()
    return version


def passed(author, contest, text=None):
    """A submission that has become its author's entry, with one duplicate against `random`."""
    house("random")
    version = judge(sent(author, contest, text))
    with patch.object(submissions, "HOUSE_DUPLICATES", {"random": 1}):
        submissions.follow_checks()
    return version


def play_as_house(monkeypatch, stand_ins):
    """Have workers play each author's bot as a house bot, in their own process.

    `stand_ins` maps user names to house bots, and `steady` stands in for the others.
    """

    def play(match):
        seats = seated(match)
        bots = {seat: player.bot_version.bot for seat, player in seats.items()}
        playing = {
            seat: bot.name if bot.is_house else stand_ins.get(bot.author, "steady")
            for seat, bot in bots.items()
        }
        names = {seat: player.name for seat, player in seats.items()}
        record = play_table(playing, names, match.seed, Host(confined=False), match.target).record
        uploads = (seat for seat, bot in bots.items() if not bot.is_house)
        return Played(record, {s: SeatReport(log=f"notes of {bots[s].author}") for s in uploads})

    monkeypatch.setattr("tournaments.actions.bot_matches.play", play)
