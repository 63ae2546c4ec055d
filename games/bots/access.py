"""Who may enter, change and read which bot, and see which of the bots' matches."""

from collections.abc import Sequence

from django.core.exceptions import PermissionDenied
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from clubs.access import Viewer, can_organise, require_user
from clubs.models import Membership, User
from common.errors import Conflict
from games.models import Bot, BotVersion, Match, Seal, SeatLog


def playable_versions() -> QuerySet[BotVersion]:
    """The versions that can be given new matches. A closed or suspended account's cannot."""
    ready = BotVersion.objects.filter(status=BotVersion.Status.READY, discarded=False)
    active = Q(bot__owner=None) | Q(bot__owner__is_active=True)
    return ready.filter(active, bot__retired=False, bot__disabled=False, bot__sealed=False)


def house_version(name: str) -> BotVersion:
    versions = BotVersion.objects.filter(bot__owner=None, bot__name=name)
    return versions.select_related("bot", "player").latest("number")


def enterable_versions(user: User, is_organiser: bool) -> QuerySet[BotVersion]:
    """The versions that this user may enter in a tournament.

    An organiser may enter any bot; an author, their own and those open to partners.
    """
    versions = playable_versions()
    if not is_organiser:
        versions = versions.filter(
            Q(bot__owner=user) | Q(bot__owner=None) | Q(bot__open_to_partners=True)
        )
    return versions.select_related("bot__owner", "player").order_by("bot__name", "bot", "-number")


def check_can_enter(user: User | None, versions: Sequence[BotVersion], is_organiser: bool) -> None:
    """Refuse a version that this user may not enter.

    `user` is None when the site itself makes the entry.
    """
    bots = [version.bot for version in versions]
    if user and not is_organiser and not any(owns(user, bot) for bot in bots):
        raise PermissionDenied(_("At least one of the two bots must be your own."))
    # This binds organisers too: anyone can found a club, and a bad partner costs a bot rating.
    if user and len({bot.owner_id for bot in bots} - {None}) > 1:
        for bot in bots:
            if not (owns(user, bot) or bot.open_to_partners):
                message = _("The author of %(bot)s has not opened it to partners.")
                raise PermissionDenied(message % {"bot": bot})
    for version in versions:
        check_playable(version)


def check_playable(version: BotVersion) -> None:
    if reason := _why_unplayable(version):
        raise Conflict(reason % {"bot": version}, "not_playable")


def _why_unplayable(version: BotVersion) -> str | None:
    if version.bot.sealed:
        return _("%(bot)s is sealed until its contest ends.")
    if version.status == BotVersion.Status.CHECKING:
        return _("%(bot)s is still being checked.")
    if version.status == BotVersion.Status.REJECTED:
        return _("%(bot)s was rejected by its check.")
    if version.bot.disabled:
        return _("%(bot)s has been disabled by an admin.")
    if version.discarded:
        return _("The files of %(bot)s have been deleted.")
    if not playable_versions().filter(pk=version.pk).exists():
        return _("%(bot)s has been retired.")
    return None


def owns(viewer: Viewer, bot: Bot) -> bool:
    return bot.owner_id is not None and bot.owner_id == viewer.pk


def require_author(viewer: Viewer, bot: Bot) -> User:
    """Refuse anyone but the bot's author. Not even an admin passes, as admins enter bots too."""
    if not owns(viewer, bot):
        raise PermissionDenied(_("Only this bot's author can do that."))
    return require_user(viewer)


def require_reader(viewer: Viewer, version: BotVersion) -> User:
    """Refuse anyone who may not read a version's files and logs.

    Its author may, and so may an organiser of a contest that shares them.
    """
    if version.shared_with and can_organise(viewer, version.shared_with):
        return require_user(viewer)
    return require_author(viewer, version.bot)


def visible_bots(viewer: Viewer) -> QuerySet[Bot]:
    """Every bot but the sealed ones of other authors."""
    if viewer.is_superuser:
        return Bot.objects.all()
    return Bot.objects.filter(Q(sealed=False) | Q(owner=viewer.pk or 0))


def visible_versions(viewer: Viewer) -> QuerySet[BotVersion]:
    """The versions of `visible_bots`, and those that are shared with a club of the viewer's."""
    if viewer.is_superuser:
        return BotVersion.objects.all()
    own = Membership.objects.filter(user=viewer.pk or 0, role=Membership.Role.ORGANISER)
    shared = Q(shared_with__in=own.values("club"))
    return BotVersion.objects.filter(Q(bot__sealed=False) | Q(bot__owner=viewer.pk or 0) | shared)


def visible_matches(viewer: Viewer) -> QuerySet[Match]:
    """The matches that this viewer may know of: all but those sealed for somebody else."""
    for_others = Seal.objects.filter(reader__isnull=False).exclude(reader=viewer.pk or 0)
    return Match.objects.filter(~Exists(for_others.filter(match=OuterRef("pk"))))


def public_matches(reader: int | None = None) -> QuerySet[Match]:
    """The matches whose cards anybody may see, with those sealed for the account `reader`."""
    unplayed = Match.objects.filter(seed=OuterRef("seed")).exclude(status=Match.Status.FINISHED)
    seals = Seal.objects.filter(match=OuterRef("pk")).exclude(reader=reader or 0)
    return Match.objects.filter(~Exists(unplayed), ~Exists(seals), status=Match.Status.FINISHED)


def readable_logs(bot: Bot) -> QuerySet[SeatLog]:
    """A bot's logs. A log can tell the cards, so even its author waits until they may be seen."""
    shown = public_matches(bot.owner_id).filter(pk=OuterRef("match"))
    return SeatLog.objects.filter(Exists(shown), version__bot=bot).order_by("-id")
