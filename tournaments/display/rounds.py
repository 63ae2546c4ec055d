"""What a template shows of the entries, of a round's tables, and of the tournament's progress."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import ngettext, pgettext

from clubs.models import Team
from clubs.privacy import FULL_NAMES, Names
from common.addresses import path_to
from games.models import Match
from games.scoring.wording import Result
from ratings.algorithms.results import like_target
from ratings.rankings.lookup import win_chances
from ratings.rankings.ranking import pool_of
from tournaments.formats.columns import UNPLAYED_NAMES
from tournaments.history.loading import History
from tournaments.history.pairings import PairingState
from tournaments.models import Pairing, Place
from tournaments.ranking.scoring import OutcomeKind


class Shown(NamedTuple):
    """An entry as a page names it. `players` is empty where the name already says who plays."""

    id: int
    name: str
    players: str
    url: str
    withdrawn: bool
    number: int | None = None
    # Whether the organiser calls it by that number, so that pages show it.
    called: bool = False
    affiliation: str = ""
    # How this viewer sees anyone else who is named beside it.
    names: Names = FULL_NAMES

    @property
    def about(self) -> str:
        return " · ".join(filter(None, (self.players, self.affiliation)))


def shown_entries(history: History, names: Names) -> dict[int, Shown]:
    # One address serves for all. Looking up each would be a third of a long table's cost.
    prefix = path_to("tournament-entry", history.tournament.pk, 0).removesuffix("0/")
    is_large_event = history.tournament.is_large_event
    return {
        pk: Shown(
            pk,
            entry.label(names),
            names.team(entry.team)
            if entry.team and entry.own_name(names) and not entry.namesake
            else "",
            f"{prefix}{pk}/",
            entry.withdrawn,
            entry.number,
            is_large_event and bool(entry.number),
            entry.affiliation,
            names,
        )
        for pk, entry in history.entries.items()
    }


@dataclass(frozen=True)
class TableRow:
    """One table in the list of a round.

    `score` is a match's own for people, and in matches for bots. `chances` are per cent.
    """

    table: int | None
    stage: str
    ns: list[Shown]
    ew: list[Shown]
    winner: str
    score: tuple[int, int] | None
    note: str
    url: str
    chances: tuple[int, int] | None

    @property
    def entries(self) -> list[Shown]:
        return self.ns + self.ew


@dataclass(frozen=True)
class RoundTable:
    number: int
    rows: list[TableRow]
    byes: list[Shown]
    absent: list[Shown]


def round_table(history: History, shown: dict[int, Shown], number: int) -> RoundTable:
    byes = history.byes_of(number)
    resting = set(byes)
    pairings = [p for p in history.pairings_of(number) if p.entries and p.entries[0] not in resting]
    awaited = [p for p in pairings if p.is_awaited and not p.is_withheld]
    chances = _chances(history, awaited)
    away = (i.entry for i in history.idle if i.round == number and i.state == Place.State.ABSENT)
    return RoundTable(
        number,
        [table_row(history, shown, pairing, chances.get(pairing.id)) for pairing in pairings],
        [shown[pk] for pk in byes],
        [shown[pk] for pk in away if not shown[pk].withdrawn],
    )


def table_row(
    history: History, shown: dict[int, Shown], pairing: PairingState, chance: float | None = None
) -> TableRow:
    tournament, kind = history.tournament, pairing.outcome.kind
    score, note, url = None, "", ""
    if kind in (OutcomeKind.FORFEIT, OutcomeKind.DOUBLE_FORFEIT):
        note = str(UNPLAYED_NAMES[kind])
    elif any(leg.is_finished for leg in pairing.legs):
        score = pairing.wins if tournament.for_bots else pairing.figures
        note = Result.of_match(pairing.legs[0]).note if len(pairing.legs) == 1 else ""
        note = _who_forfeited(shown, pairing) or note
    elif pairing.is_withheld:
        note = pgettext("a match", "Played")
    elif any(leg.status == Match.Status.REPORTED for leg in pairing.legs):
        note = str(Match.Status.REPORTED.label)
    elif tournament.is_finished and pairing.is_awaited:
        note = tournament.status_of_match()
    if tournament.for_bots:
        url = path_to("tournament-pairing", tournament.pk, pairing.id)
    elif pairing.legs:
        url = path_to("match", pairing.legs[0].match)
    # Never 0 or 100: the cards can always go the other way.
    percent = None if chance is None else min(max(round(100 * chance), 1), 99)
    return TableRow(
        pairing.table,
        stage_of(history, pairing),
        [shown[pk] for pk in pairing.ns],
        [shown[pk] for pk in pairing.ew],
        "" if not pairing.winners else "NS" if pairing.winners == pairing.ns else "EW",
        score,
        note,
        url,
        None if percent is None else (percent, 100 - percent),
    )


def _who_forfeited(shown: dict[int, Shown], pairing: PairingState) -> str:
    """Which bots forfeited some of a pairing's matches, and how many."""
    notes = []
    for at, side in enumerate((pairing.ns, pairing.ew)):
        if count := sum(leg.forfeits[at] for leg in pairing.legs if leg.forfeit):
            message = ngettext(
                "%(entry)s forfeited %(count)d match",
                "%(entry)s forfeited %(count)d matches",
                count,
            )
            notes.append(message % {"entry": shown[side[0]].name, "count": count})
    return "; ".join(notes)


def stage_of(history: History, pairing: PairingState) -> str:
    if pairing.stage == Pairing.Stage.POOL:
        return _("Pool %(number)d") % {"number": history.entries[pairing.entries[0]].pool}
    return "" if pairing.stage == Pairing.Stage.MAIN else str(Pairing.Stage(pairing.stage).label)


def chances_stamp(history: History) -> str:
    """It changes with the ratings behind a round's chances, which raise no revision."""
    tournament = history.tournament
    if tournament.is_finished:
        return ""
    return pool_of(None if tournament.for_bots else tournament.club).edition


def _chances(history: History, pairings: list[PairingState]) -> dict[int, float]:
    def team(side: tuple[int, ...]) -> Team:
        entries = [history.entries[pk] for pk in side]
        a, b = sorted(entry.player_id or 0 for entry in (entries[0], entries[-1]))
        return entries[0].team or Team(a_id=a, b_id=b)

    if not pairings or history.tournament.is_finished:
        return {}
    target = like_target(history.tournament.target, history.tournament.deals_per_match)
    chances = win_chances([(team(p.ns), team(p.ew)) for p in pairings], target)
    return {pairing.id: chance for pairing, chance in zip(pairings, chances, strict=True)}


@dataclass(frozen=True)
class Progress:
    """How far a tournament has got.

    `done` and `due` count the matches of the round in view.
    """

    round: int
    rounds: int
    done: int
    due: int
    failed: int


def progress_of(history: History) -> Progress:
    pairings = history.pairings_of(history.round_in_view)
    legs = [leg for pairing in pairings for leg in pairing.legs]
    return Progress(
        history.round_in_view,
        history.tournament.total_rounds or 0,
        sum(leg.is_finished for leg in legs) + sum(pairing.is_withheld for pairing in pairings),
        len(legs),
        sum(leg.status == Match.Status.FAILED for leg in legs),
    )


def progress_context(history: History) -> dict[str, Any]:
    """What `progress.html` and the features' slots read on any page."""
    return {
        "history": history,
        "progress": progress_of(history),
        "entry_count": len(history.entries),
    }
