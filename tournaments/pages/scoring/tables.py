"""A table as the score pages show it: who sits there, and what is known of its result."""

import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from clubs.privacy import Names
from games.models import Match
from games.results import sheet_of
from games.sheets import Sheet
from tournaments.actions.reports import reports_of
from tournaments.history.loading import History
from tournaments.history.pairings import LegState, PairingState
from tournaments.models import Entry, Leg, Report


@dataclass(frozen=True)
class Told:
    """One side's report."""

    side: str
    by: str
    words: str
    sheet: Sheet

    @property
    def seen(self) -> str:
        """What a page sends back, to say which report its reader saw."""
        return json.dumps(self.sheet.to_json())


@dataclass(frozen=True)
class Table:
    match: int
    round: int
    number: int | None
    ns: str
    ew: str
    result: Sheet | None = None
    sheets: dict[str, Sheet] = field(default_factory=dict)
    stage: str = ""

    @property
    def reports(self) -> list[Told]:
        sides = (("NS", self.ns), ("EW", self.ew))
        return [
            Told(side, name, self.words(self.sheets[side]), self.sheets[side])
            for side, name in sides
            if side in self.sheets
        ]

    @property
    def is_disputed(self) -> bool:
        return len(self.sheets) > 1

    @property
    def result_words(self) -> str:
        return self.words(self.result) if self.result else ""

    @property
    def told_result(self) -> Told | None:
        return Told("", "", self.result_words, self.result) if self.result else None

    def words(self, sheet: Sheet) -> str:
        """The winner by name, so that a score typed the wrong way round is noticed."""
        if sheet.forfeit == "both":
            return _("Both sides forfeit.")
        winner, loser = (self.ns, self.ew) if sheet.winner == "NS" else (self.ew, self.ns)
        facts: dict[str, object] = {"winner": winner, "loser": loser}
        if sheet.victory_points is None:
            return _("%(winner)s won: %(loser)s forfeited.") % facts
        facts |= {"most": max(sheet.victory_points), "least": min(sheet.victory_points)}
        if sheet.time_called:
            return (
                _("%(winner)s beat %(loser)s by %(most)d to %(least)d when time was called.")
                % facts
            )
        return _("%(winner)s beat %(loser)s by %(most)d to %(least)d.") % facts


def seen_sheet(table: Table, seen: str) -> Sheet:
    """The report that a page showed. One that has since changed gives a sheet that matches none."""
    return next((told.sheet for told in table.reports if told.seen == seen), Sheet())


def side_name(entries: Iterable[Entry], names: Names) -> str:
    return " & ".join(entry.label(names) for entry in entries)


def leg_of(match_id: int) -> Leg:
    legs = Leg.objects.select_related("match", "pairing__round__tournament__club")
    return get_object_or_404(legs, match=match_id)


def table_at(leg: Leg, names: Names) -> Table:
    places = leg.pairing.places.select_related("entry__team__a", "entry__team__b", "entry__player")
    seated = list(places.order_by("id"))
    ns, ew = (side_name((p.entry for p in seated if p.side == s), names) for s in ("NS", "EW"))
    match, pairing = leg.match, leg.pairing
    return Table(
        match.pk, pairing.round.number, pairing.table, ns, ew, sheet_of(match), reports_of(match)
    )


def tables_of(history: History, pairings: Iterable[PairingState], names: Names) -> list[Table]:
    """For people. Results come without their deals."""
    played = [pairing for pairing in pairings if pairing.legs]
    reported = [p.legs[0].match for p in played if p.legs[0].status == Match.Status.REPORTED]
    sheets: dict[int, dict[str, Sheet]] = defaultdict(dict)
    for report in Report.objects.filter(match__in=reported):
        sheets[report.match_id][report.side] = Sheet.from_json(report.sheet)
    return [
        Table(
            p.legs[0].match,
            p.round,
            p.table,
            side_name((history.entries[pk] for pk in p.ns), names),
            side_name((history.entries[pk] for pk in p.ew), names),
            _result(p.legs[0]),
            sheets[p.legs[0].match],
        )
        for p in played
    ]


def _result(leg: LegState) -> Sheet | None:
    if not leg.is_finished:
        return None
    final = None if leg.forfeit else leg.victory_points
    return Sheet(victory_points=final, forfeit=leg.forfeit, winner=leg.winner)
