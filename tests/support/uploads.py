"""Uploaded bots, contests and bot matches that are really played, for tests."""

from html import unescape
from unittest.mock import patch

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils.html import strip_tags

from clubs.models import Player, Team
from common.names import bot_name
from engine import SEATS, house_bot, play_match
from engine.runner.program import Host
from engine.runner.table import SeatReport, play_table
from games.bots.actions import submit_bot
from games.bots.playing import Played
from games.bots.trials import check_next_upload
from games.models import Archive, Bot, BotVersion, Trial
from games.scoring.results import seated, store_record
from tests.support import factories
from tests.support.bots import source
from tests.support.factories import house, make_club
from tournaments.contests import actions as submissions
from tournaments.setup.actions import create_tournament


def file_of(text=None, name="bot.py"):
    text = source() if text is None else text
    return SimpleUploadedFile(name, text if isinstance(text, bytes) else text.encode())


def upload(author, text=None, name="mine"):
    """Through the real check."""
    version = submit_bot(author, name, file_of(text))
    assert check_next_upload()
    return BotVersion.objects.get(pk=version.pk)


def ready_version(author, text=None, name="mine"):
    """Rows alone, as if the check had passed."""
    bot = Bot.objects.get_or_create(owner=author, name=name)[0]
    number = bot.versions.count() + 1
    player = Player.objects.create(kind="bot", name=bot_name(name, author.username, number))
    version = BotVersion.objects.create(bot=bot, number=number, player=player, status="ready")
    data = file_of(text).read()
    Archive.objects.create(version=version, filename="bot.py", size=len(data), data=data)
    Trial.objects.create(version=version)
    return version


def team_of(version):
    return Team.of(version.player, version.player)


def logged_in(user):
    client = Client()
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return client


def words_of(response):
    """A page's text, on one line."""
    assert response.status_code == 200
    return " ".join(unescape(strip_tags(response.text)).split())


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

    monkeypatch.setattr("tournaments.rounds.bot_matches.play", play)


def played_bot_match(seed="a played match", target=5, **players):
    """steady against random. `players` puts another player in a seat."""
    match = factories.queue_bot_match(seed=seed, target=target)
    seated = dict(zip(SEATS, map(house_bot, ["steady", "random"] * 2), strict=True))
    store_record(match, play_match(seated | players, seed, target))
    return match
