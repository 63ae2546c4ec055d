"""Handing an entry's matches to a substitute. Callers hold the tournament's lock."""

from django.db.models import Q
from django.utils.translation import gettext as _

from clubs.models import Player, Team
from common.errors import Conflict, Invalid
from games.models import Match
from games.workers import wake_workers
from ratings.recompute.updating import mark_stale
from tournaments.access import matches_played_by
from tournaments.consequences import Consequence, Effect
from tournaments.models import Entry, Leg, Tournament


def check_first_round(tournament: Tournament, from_round: int | None) -> None:
    """Refuse a round from which nobody could be replaced."""
    if from_round is None:
        if tournament.is_finished:
            message = _("This tournament is finished. Say from which round the substitute played.")
            raise Conflict(message, "finished")
        return
    latest = max(tournament.rounds.count() + (not tournament.is_finished), 1)
    if not 1 <= from_round <= latest:
        message = _("Give a round from 1 to %(latest)d. For a later one, wait until it is next.")
        raise Invalid("from_round", message % {"latest": latest})


def with_substitute(team: Team, leaving: Player, coming: Player) -> Team:
    return Team.of(*(coming if player == leaving else player for player in team.players))


def hand_over_matches(
    entry: Entry, leaving: Player, coming: Player, from_round: int | None
) -> list[Consequence]:
    """Put `coming` in the matches from `from_round` on, or else in the unplayed ones."""
    also = []
    sides = dict(entry.places.values_list("pairing", "side"))
    legs = Leg.objects.filter(pairing__places__entry=entry).order_by("pairing__round__number")
    for leg in legs.select_related("pairing__round", "match__ns", "match__ew"):
        match, pairing = leg.match, leg.pairing
        seat = "ns" if (sides[pairing.pk] == "NS") != leg.swapped else "ew"
        team: Team = getattr(match, seat)
        if leaving.pk not in (team.a_id, team.b_id):
            continue
        if from_round is None:
            is_taken_over = match.status == Match.Status.PENDING
        else:
            is_taken_over = pairing.round.number >= from_round
        if entry.player_id:
            places = pairing.places.filter(Q(player=None) | Q(player=leaving), entry=entry)
            # `leaving` may have sat here as the partner, under another entry.
            if not places.update(player=None if is_taken_over else leaving):
                continue
        if not is_taken_over:
            continue
        _require_free(coming, leg)
        setattr(match, seat, with_substitute(team, leaving, coming))
        match.save()
        if match.is_finished:
            mark_stale(match)
            also.append(Consequence(Effect.RESULT_MOVED, pairing.round.number, pairing.table))
    if also:
        wake_workers()
    return also


def _require_free(player: Player, leg: Leg) -> None:
    """Refuse a substitute who sat at this table, or who played at another in the same round."""
    round = leg.pairing.round
    in_round = matches_played_by(player).filter(leg__pairing__round=round)
    if in_round.filter(Q(forfeit="") | Q(pk=leg.match_id)).exists():
        message = _("%(player)s already has a match in round %(round)d. Choose a later round.")
        raise Invalid("from_round", message % {"player": player, "round": round.number})
