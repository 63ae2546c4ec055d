"""The ladder as it stands."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from games.bots.access import playable_versions
from games.models import BotVersion, Kind, Match
from ratings.algorithms import is_provisional
from ratings.algorithms.strength import Estimate
from ratings.models import Rating
from ratings.rankings.lookup import Ratings
from tournaments.ladder.rungs import Rung, is_at_rest
from tournaments.models.ladder import Ladder


@dataclass
class Standing:
    version: BotVersion
    rating: float
    deviation: float
    matches: int
    wins: int
    anchored: bool = True
    """False if it has played, but no chain of matches links it to the anchor."""
    previous: int | None = None
    """The number of the bot's previous rated version."""
    lead: Estimate | None = None
    """How much stronger it is than that version."""
    rank: int | None = None

    @property
    def provisional(self) -> bool:
        return self.deviation > 0 and is_provisional(self.deviation, self.matches)

    @property
    def rung(self) -> Rung:
        player, author = self.version.player_id, self.version.bot.owner_id
        return Rung(player, author, self.rating, self.deviation, self.matches)


def rated(versions: Iterable[BotVersion]) -> list[Standing]:
    versions = list(versions)
    players = [version.player_id for version in versions]
    ratings = Ratings(players=players)
    stored = {row.player_id: row for row in Rating.objects.filter(player__in=players)}
    standings = []
    for version in versions:
        row = stored.get(version.player_id) or Rating()
        lead = Estimate(row.lead, row.lead_deviation) if row.lead_over else None
        facts = row.matches, row.wins, row.anchored, row.lead_over, lead
        rating, deviation = ratings.player(version.player_id)
        standings.append(Standing(version, rating, deviation, *facts))
    return standings


def ladder_versions() -> QuerySet[BotVersion]:
    """Each active bot's version that plays: its newest, unless its author chose another."""
    later = Q(benched=OuterRef("benched"), number__gt=OuterRef("number"))
    ahead = playable_versions().filter(later | Q(benched__lt=OuterRef("benched")))
    playing = playable_versions().filter(~Exists(ahead.filter(bot=OuterRef("bot"))))
    return playing.select_related("bot__owner", "player").order_by("id")


def ladder_standings() -> list[Standing]:
    """The ladder's rows, best first. Provisional ones come last, with no rank."""
    standings = sorted(rated(ladder_versions()), key=lambda row: (row.provisional, -row.rating))
    for rank, row in enumerate(standings, 1):
        row.rank = None if row.provisional else rank
    return standings


def standing_of(version: BotVersion, ladder: list[Standing]) -> Standing:
    """A version's row on the ladder, or its rating with no rank if it is not there."""
    return next((row for row in ladder if row.version == version), None) or rated([version])[0]


def ladder_matches() -> QuerySet[Match]:
    return Match.objects.filter(kind=Kind.BOTS, club=None, priority=Match.Priority.LADDER)


def unplayed() -> QuerySet[Match]:
    return ladder_matches().filter(status__in=(Match.Status.PENDING, Match.Status.RUNNING))


def matches_this_hour() -> int:
    since = timezone.now() - timedelta(hours=1)
    failed = Q(status=Match.Status.FAILED, queued_at__gt=since)
    played = ladder_matches().filter(played_at__gt=since).count()
    return played + unplayed().count() + ladder_matches().filter(failed).count()


def activity(ladder: Ladder, standings: list[Standing]) -> str:
    """What the ladder is doing: `paused`, `resting`, `waiting` for its budget, or `playing`."""
    if ladder.matches_per_hour < 2:
        return "paused"
    if is_at_rest([row.rung for row in standings]):
        return "resting"
    return "waiting" if matches_this_hour() + 2 > ladder.matches_per_hour else "playing"
