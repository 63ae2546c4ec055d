"""Running the ladder: its budget, its next games, and freeing the storage of old games and bots."""

from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from clubs import audit
from clubs.models import Team, User
from common.errors import Conflict, Invalid
from games.bots import shares
from games.bots.access import playable_versions
from games.bots.actions import duplicate
from games.bots.queries import teams_of
from games.bots.sandbox import sandbox_state
from games.models import Archive, BotVersion, Match, Review, RoundLog, SeatLog
from games.workers import wake_workers
from ladder import queries
from tournaments.models import Entry, Tournament
from tournaments.models.bots import Ladder

MOST_PAIRINGS_AT_ONCE = 8
EXPIRED_AT_ONCE = 200


@transaction.atomic
def set_budget(actor: User, matches_per_hour: int) -> Ladder:
    """Set how many matches the ladder may play in an hour. 0 pauses it."""
    if not 0 <= matches_per_hour <= Ladder.MOST_MATCHES_PER_HOUR:
        message = _("Give a number from 0 to %(most)s.") % {"most": Ladder.MOST_MATCHES_PER_HOUR}
        raise Invalid("matches_per_hour", message)
    ladder = Ladder.locked()
    before = {"matches_per_hour": ladder.matches_per_hour}
    ladder.matches_per_hour = matches_per_hour
    ladder.save()
    audit.log(None, actor, "set_budget", ladder, before, {"matches_per_hour": matches_per_hour})
    return ladder


def schedule_ladder() -> int:
    """Queue the next duplicates, and return how many. It writes nothing while the ladder rests."""
    has_uploads = playable_versions().exclude(bot__owner=None).exists()
    if not has_uploads or not _room(Ladder.current()):
        return 0
    rungs = [row.rung for row in queries.rated(queries.ladder_versions())]
    if queries.is_at_rest(rungs) or not sandbox_state().runs_bots:
        return 0
    # Imported here, so that a site with no bot matches never loads NumPy.
    from ladder.choosing import choose_pairings, uncertainty_of

    playing = _playing()
    pairings = choose_pairings(rungs, uncertainty_of(rungs), playing, _room(Ladder.current()))
    if not pairings:
        return 0
    with transaction.atomic():
        pairings = pairings[: _room(Ladder.locked())]
        if not _playing() <= playing:
            return 0  # Another scheduler was quicker.
        for pairing in pairings:
            one, other = (
                Team.objects.get_or_create(a_id=r.player, b_id=r.player)[0] for r in pairing
            )
            share = shares.of_ladder(pairing[0].author or pairing[1].author)
            legs = duplicate(one, other, priority=Match.Priority.LADDER, share=share)
            Match.objects.bulk_create(legs)
        wake_workers(2 * len(pairings))
    return len(pairings)


def _room(ladder: Ladder) -> int:
    """How many more duplicates may be queued now."""
    by_budget = (ladder.matches_per_hour - queries.matches_this_hour()) // 2
    return max(0, min(by_budget, MOST_PAIRINGS_AT_ONCE - queries.unplayed().count() // 2))


def _playing() -> set[tuple[int, int]]:
    """The two players of each ladder duplicate that is not over."""
    sides = queries.unplayed().values_list("ns__a", "ew__a")
    return {(min(pair), max(pair)) for pair in sides}


def expire_old_games() -> int:
    """Take the cards and logs from old ladder games, in short turns. Their results stay."""
    count = 0
    while expired := _expire_some():
        count += expired
    return count


def _expire_some() -> int:
    old = queries.ladder_matches().filter(
        played_at__lt=timezone.now() - timedelta(days=settings.LADDER_KEEP_DAYS)
    )
    if done_until := Ladder.current().expired_until:
        old = old.filter(played_at__gt=done_until)
    times = list(old.order_by("played_at").values_list("played_at", flat=True)[:EXPIRED_AT_ONCE])
    if not times:
        return 0
    with transaction.atomic():
        ladder = Ladder.locked()
        matches = list(old.filter(played_at__lte=times[-1]).values_list("pk", flat=True))
        _drop_cards(matches)
        SeatLog.objects.filter(match__in=matches).delete()
        Review.objects.filter(match__in=matches).delete()
        ladder.expired_until = times[-1]
        ladder.save()
    return len(matches)


def _drop_cards(matches: list[int]) -> None:
    """Remove the cards from these matches' deals, and keep their points.

    The rows are written anew, because rows that shrink in place leave gaps that SQLite never fills.
    """
    deals = RoundLog.objects.filter(match__in=matches)
    kept = deals.order_by("id").values(
        "id", "match_id", "number", "ns_points", "ew_points", "dealer"
    )
    results = [RoundLog(**deal) for deal in kept]
    deals.delete()
    RoundLog.objects.bulk_create(results)


@transaction.atomic
def discard_version(actor: User, version: BotVersion) -> None:
    """Delete the files of a version that has nothing left to play. Its results stay."""
    if version.status != BotVersion.Status.READY:
        raise Conflict(_("Only a version that passed its check has files to delete."))
    if version.shared_with_id:
        raise Conflict(_("This version was handed in to a contest, whose organisers keep it."))
    if queries.ladder_versions().filter(pk=version.pk).exists():
        raise Conflict(_("This version is on the ladder. Upload a newer one, or retire the bot."))
    teams = teams_of(version)
    entries = Entry.objects.filter(team__in=teams, withdrawn=False)
    if entry := entries.exclude(tournament__status=Tournament.Status.FINISHED).first():
        message = _("This version is entered in %(tournament)s, which has not finished.")
        raise Conflict(message % {"tournament": entry.tournament.name})
    matches = Match.objects.filter(Q(ns__in=teams) | Q(ew__in=teams))
    if matches.exclude(status=Match.Status.FINISHED).exists():
        raise Conflict(_("This version still has matches to play."))
    Archive.objects.filter(version=version).delete()
    version.discarded = True
    version.save(update_fields=["discarded"])
    audit.log(None, actor, "discard_version", version)
