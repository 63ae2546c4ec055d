"""Submitting a bot, and changing where it may play."""

import math
from datetime import timedelta

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import Sum
from django.utils import timezone
from django.utils.translation import gettext as _

from clubs import audit
from clubs.models import Player, User
from clubs.throttling import Limit
from common.errors import Conflict, Invalid, Throttled
from common.names import clean_name, name_key
from engine.problems import Problem
from engine.runner.limits import MB
from engine.uploads.bundle import Bundle, check_size
from games.bots.sandbox import sandbox_state
from games.leases import database_now
from games.models import Archive, Bot, BotVersion, Trial
from games.waking import wake_workers

MAX_NAME = 40
# Reading a zip is work, so refused uploads are counted too, against a looser limit.
ATTEMPTS = Limit("bot uploads", 200, timedelta(hours=1))


def submit_bot(actor: User, name: str, file: UploadedFile) -> BotVersion:
    """Store a new version and queue its check. A name that the author has used is that bot's."""
    name = clean_name(name)
    if not 0 < len(name) <= MAX_NAME:
        raise Invalid("name", _("Give a name of 1 to %(limit)s characters.") % {"limit": MAX_NAME})
    if not (sandbox := sandbox_state()).runs_bots:
        raise Conflict(sandbox.message, "no_sandbox")
    _check_allowance(actor, 0)
    ATTEMPTS.spend(actor.pk)
    try:
        check_size(file.size or 0)
        data = file.read()
        Bundle.read(file.name or "", data)
    except Problem as problem:
        raise Invalid("file", problem.text(_)) from None
    with transaction.atomic():
        # One upload at a time for an account, so that its limits and version numbers hold.
        User.objects.select_for_update(no_key=True).get(pk=actor.pk)
        _check_allowance(actor, len(data))
        version = _next_version(_bot_called(actor, name))
        filename = "bot.zip" if Bundle.is_zip(file.name or "", data) else "bot.py"
        Archive.objects.create(version=version, filename=filename, size=len(data), data=data)
        Trial.objects.create(version=version, due_at=database_now())
        audit.log(None, actor, "submit_bot", version)
        wake_workers()
    return version


def update_bot(actor: User, bot: Bot, **flags: bool) -> None:
    """Set `retired` or `open_to_partners`. A retired bot finishes the tournaments it is in."""
    _set(actor, bot, "update_bot", flags)


def disable_bot(actor: User, bot: Bot, disabled: bool = True) -> None:
    """A disabled bot's code is not run again: it forfeits the matches that it still has."""
    if bot.is_house:
        raise Conflict(_("A house bot cannot be disabled."))
    _set(actor, bot, "disable_bot", {"disabled": disabled})


def storage_used(author: User) -> int:
    archives = Archive.objects.filter(version__bot__owner=author)
    return archives.aggregate(total=Sum("size"))["total"] or 0


@transaction.atomic
def _set(actor: User, bot: Bot, verb: str, flags: dict[str, bool]) -> None:
    before = {name: getattr(bot, name) for name in flags}
    for name, value in flags.items():
        setattr(bot, name, value)
    bot.save(update_fields=flags)
    audit.log(None, actor, verb, bot, before, flags)


def _check_allowance(author: User, size: int) -> None:
    since = timezone.now() - timedelta(hours=1)
    recent = BotVersion.objects.filter(bot__owner=author, created_at__gt=since)
    times = sorted(recent.values_list("created_at", flat=True))
    if len(times) >= settings.BOT_UPLOADS_PER_HOUR:
        raise Throttled(math.ceil((times[0] - since).total_seconds()))
    if size and storage_used(author) + size > settings.BOT_STORAGE_MB * MB:
        message = _(
            "Your bots may take up %(megabytes)s MB in all. Delete the files of an old version "
            "on its bot's page."
        )
        raise Conflict(message % {"megabytes": settings.BOT_STORAGE_MB}, "storage_full")


def _bot_called(author: User, name: str) -> Bot:
    bot = next((bot for bot in author.bots.all() if name_key(bot.name) == name_key(name)), None)
    if bot is None:
        return Bot.objects.create(owner=author, name=name)
    if bot.disabled:
        raise Conflict(_("%(bot)s has been disabled by an admin.") % {"bot": bot}, "disabled")
    if bot.retired:
        update_bot(author, bot, retired=False)
    return bot


def _next_version(bot: Bot) -> BotVersion:
    number = bot.versions.count() + 1
    # Standings and ratings show this name alone, so another author's namesake gets a number.
    earlier = Bot.objects.filter(name__iexact=bot.name, pk__lt=bot.pk).count()
    name = f"{bot.name} #{earlier + 1} v{number}" if earlier else f"{bot.name} v{number}"
    player = Player.objects.create(kind=Player.Kind.BOT, name=name)
    return BotVersion.objects.create(bot=bot, number=number, player=player)
