"""How challenges stand."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Q, QuerySet

from games.models import BotVersion, Challenge, Match
from ratings.algorithms.strength import Estimate
from ratings.recompute.matches import COLUMNS, RATED, as_played


@dataclass(frozen=True)
class Progress:
    challenge: Challenge
    matches: int
    played: int
    won: int
    """By the challenger."""
    lead: Estimate | None
    """How much stronger the challenger is, from these matches alone."""


def challenges_of(version: BotVersion) -> QuerySet[Challenge]:
    """The challenges that a version made or received, newest first."""
    challenges = Challenge.objects.filter(Q(challenger=version) | Q(opponent=version))
    return challenges.select_related("challenger__player", "opponent__player").order_by("-id")


def progress_of(challenges: Sequence[Challenge]) -> list[Progress]:
    # Imported here, so that a site with no bot matches never loads NumPy.
    from ratings.algorithms.joint import fit_jointly

    matches = Match.objects.filter(challenges__in=challenges)
    states = list(matches.values_list("challenges", "status"))
    rated = Match.objects.filter(RATED, challenges__in=challenges)
    results = list(rated.values_list("challenges", *COLUMNS))
    found = []
    for challenge in challenges:
        ours, theirs = (
            (v.player_id, v.player_id) for v in (challenge.challenger, challenge.opponent)
        )
        statuses = [status for pk, status in states if pk == challenge.pk]
        played = as_played(row[1:] for row in results if row[0] == challenge.pk)
        won = sum(match.won == (match.first == ours) for match in played)
        lead = fit_jointly(played).difference(ours, theirs) if played else None
        finished = statuses.count(Match.Status.FINISHED)
        found.append(Progress(challenge, len(statuses), finished, won, lead))
    return found
