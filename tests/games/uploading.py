"""Uploaded bots for tests."""

from html import unescape

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils.html import strip_tags

from clubs.models import Player, Team
from common.names import bot_name
from games.bots.actions import submit_bot
from games.bots.trials import check_next_upload
from games.models import Archive, Bot, BotVersion, Trial
from tests.bots import source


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
