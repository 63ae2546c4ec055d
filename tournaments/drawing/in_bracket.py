"""A bracket's round, as its feeders give it or as the organiser rearranges it."""

from django.utils.translation import gettext as _

from common.errors import Invalid
from tournaments.drawing.plan import GivenPairings, PlannedPairing, RoundPlan, Side
from tournaments.history.knockout import feeder, meetings
from tournaments.history.loading import History
from tournaments.pairing.knockout import Meeting, Occupant, State


def plan_bracket(history: History, number: int) -> RoundPlan:
    own = number - history.tournament.pool_rounds
    due = (meeting for meeting in meetings(history).values() if meeting.slot.round == own)
    return RoundPlan(number, [_planned(meeting) for meeting in due])


def rearranged(plan: RoundPlan, given: GivenPairings) -> RoundPlan:
    """The same slots with the entries placed as given. Each takes its feeder along."""
    stage_of = {pk: p.stage for p in plan.pairings for pk in p.ns + p.ew}
    feeder_of = {
        side: source
        for p in plan.pairings
        for side, source in zip((p.ns, p.ew), p.feeders, strict=True)
        if side
    }
    wrong = Invalid(
        "pairings",
        _("Give every entry of this round of the bracket, and as many byes as it has now."),
    )
    if {pk for ns, ew in given for pk in ns + ew} != stage_of.keys():
        raise wrong
    if any(ew and stage_of[ns[0]] != stage_of[ew[0]] for ns, ew in given):
        raise Invalid("pairings", _("Entries of different brackets cannot meet."))
    left, pairings = list(given), []
    for old in plan.pairings:
        if not old.ns and not old.ew:
            pairings.append(old)
            continue
        pair = next((pair for pair in left if stage_of[pair[0][0]] == old.stage), None)
        if pair is None:
            raise wrong
        left.remove(pair)
        feeders = [feeder_of.get(side) for side in pair]
        pairings.append(PlannedPairing(*pair, old.stage, old.slot, feeders, is_bye=not pair[1]))
    if left:
        raise wrong
    return RoundPlan(plan.number, pairings)


def _planned(meeting: Meeting) -> PlannedPairing:
    def side(occupant: Occupant) -> Side:
        return (occupant,) if isinstance(occupant, int) else ()

    slot = meeting.slot
    return PlannedPairing(
        side(meeting.sides[0]),
        side(meeting.sides[1]),
        slot.stage,
        slot.key,
        [feeder(source) for source in slot.sources],
        is_bye=meeting.state is State.BYE,
    )
