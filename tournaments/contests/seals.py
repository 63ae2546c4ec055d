"""Lifting the seals of a contest. Callers hold its lock."""

from django.db.models import Q, QuerySet

from clubs.models import Team
from games.models import Bot, BotVersion, Match, Seal
from tournaments.models import Tournament


def unseal(contest: Tournament) -> None:
    """Make its matches public. Its bots stay off the ladder until their authors put them there."""
    Seal.objects.filter(match__leg__pairing__round__tournament=contest).delete()
    Seal.objects.filter(match__in=house_matches(contest)).delete()
    bots = Bot.objects.filter(sealed=True, pk__in=contest.submissions.values("version__bot"))
    bots.update(sealed=False, retired=True)


def forget_submissions(contest: Tournament) -> None:
    """Detach the submissions from a contest that is about to be deleted.

    Their authors keep the bots, and nothing of them becomes public.
    """
    house_matches(contest).delete()
    BotVersion.objects.filter(submission__tournament=contest).update(shared_with=None)
    unseal(contest)


def house_matches(contest: Tournament) -> QuerySet[Match]:
    """The sealed matches that its submissions have played against the house bots."""
    teams = Team.objects.filter(a__in=contest.submissions.values("version__player"))
    return Match.objects.filter(Q(ns__in=teams) | Q(ew__in=teams), seal__reader__isnull=False)
