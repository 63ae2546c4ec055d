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
    """By the challenger, counted as on its page: with the forfeits that are not rated."""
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
    states = list(matches.values_list("challenges", "status", "winner", "ns__a"))
    rated = Match.objects.filter(RATED, challenges__in=challenges)
    results = list(rated.values_list("challenges", *COLUMNS))
    found = []
    for challenge in challenges:
        ours, theirs = (
            (v.player_id, v.player_id) for v in (challenge.challenger, challenge.opponent)
        )
        own = [state[1:] for state in states if state[0] == challenge.pk]
        finished = sum(status == Match.Status.FINISHED for status, _winner, _north in own)
        won = sum(winner == ("NS" if north in ours else "EW") for _status, winner, north in own)
        played = as_played(row[1:] for row in results if row[0] == challenge.pk)
        lead = fit_jointly(played).difference(ours, theirs) if played else None
        found.append(Progress(challenge, len(own), finished, won, lead))
    return found
