"""Leaving a tournament, and coming back."""

from clubs.models import User
from games.models import Match
from games.waking import wake_workers
from tournaments.actions.entries import require_not_entered
from tournaments.actions.entry_changes import changing_entry
from tournaments.actions.latecomers import admit
from tournaments.actions.lock import log
from tournaments.actions.settling import settle
from tournaments.actions.tables import forfeit_unplayed
from tournaments.actions.waiting_list import line_up_again
from tournaments.finished import finished_refusal
from tournaments.models import Entry, Leg, Place


def withdraw(actor: User | None, entry: Entry) -> None:
    """Its unplayed match is forfeited. Its results stand, and it stays in the standings."""
    with changing_entry(entry) as tournament:
        if entry.withdrawn:
            return
        if tournament.is_finished:
            raise finished_refusal(tournament)
        entry.withdrawn = True
        entry.save()
        for place in entry.places.filter(state=Place.State.PLAYS):
            legs = Leg.objects.filter(pairing=place.pairing_id).select_related("match")
            unplayed = legs.exclude(match__status=Match.Status.FINISHED)
            forfeit_unplayed(unplayed.select_for_update(), place.side == "NS", place.side == "EW")
        log(actor, tournament, "withdraw", entry)
        settle(tournament)
        if tournament.is_automatic:
            wake_workers()


def reinstate(actor: User | None, entry: Entry) -> None:
    """It is paired again from the next round. A forfeit stays until it is corrected."""
    with changing_entry(entry) as tournament:
        if not entry.withdrawn:
            return
        if tournament.finished_early or (tournament.site_deals and tournament.is_finished):
            raise finished_refusal(tournament)
        if not tournament.for_bots:
            require_not_entered(tournament, entry.players)
        line_up_again(tournament, entry)
        entry.withdrawn = False
        entry.save()
        admit(tournament, entry)
        log(actor, tournament, "reinstate", entry)
        settle(tournament)
