"""Score sheets, as people fill them in, and what each one means. No database."""

from dataclasses import dataclass, field
from typing import Any, Protocol, Self

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from common.errors import Invalid
from engine import SIDES, other_side, victory_points_for
from engine.scoring import DEAL_POINTS, MAX_POINTS, MIN_POINTS

Score = tuple[int, int]


@dataclass(frozen=True)
class Sheet:
    """Deals, or the final score alone, or a forfeit. NS comes first in every score.

    The final score is `victory_points` in a match to a target, and `totals` in a match of fixed
    length. There, a completed sheet with no winner is a draw.
    """

    deals: tuple[Score, ...] = ()
    victory_points: Score | None = None
    forfeit: str = ""
    time_called: bool = False
    winner: str = ""
    totals: Score | None = None
    # Whether one more deal parted level sides. It follows from the rest, given the match's length.
    extra_deal: bool = field(default=False, compare=False)

    @classmethod
    def from_json(cls, value: dict[str, Any]) -> Self:
        final, totals = value.get("victory_points"), value.get("points")
        return cls(
            deals=tuple((ns, ew) for ns, ew in value.get("deals") or ()),
            victory_points=(final[0], final[1]) if final else None,
            forfeit=value.get("forfeit") or "",
            time_called=bool(value.get("time_called")),
            winner=value.get("winner") or "",
            totals=(totals[0], totals[1]) if totals else None,
            extra_deal=bool(value.get("extra_deal")),
        )

    def to_json(self) -> dict[str, Any]:
        fixed = {"points": list(self.totals), "extra_deal": self.extra_deal} if self.totals else {}
        return {
            "deals": [list(deal) for deal in self.deals],
            "victory_points": list(self.victory_points) if self.victory_points else None,
            "forfeit": self.forfeit or None,
            "time_called": self.time_called,
            "winner": self.winner or None,
            **fixed,
        }

    @property
    def points(self) -> Score:
        return self.totals or _sum_of(self.deals)

    def agrees_with(self, other: "Sheet") -> bool:
        """Whether two completed sheets give the same result.

        One side may give the deals and the other only the total.
        """
        same_deals = not self.deals or not other.deals or self.deals == other.deals
        return same_deals and all(
            getattr(self, name) == getattr(other, name)
            for name in ("victory_points", "totals", "forfeit", "winner")
        )


class Length(Protocol):
    """What says when a match ends. A `Match` has these."""

    @property
    def target(self) -> int: ...
    @property
    def fixed_deals(self) -> int | None: ...
    @property
    def can_draw(self) -> bool: ...


def both_totals(ns: int | None, ew: int | None, deals: int) -> Score | None:
    """The totals of so many deals, where a missing one follows from the other."""
    whole = deals * DEAL_POINTS
    if ns is not None:
        return ns, whole - ns if ew is None else ew
    return None if ew is None else (whole - ew, ew)


def complete_for(sheet: Sheet, match: Length) -> Sheet:
    """The sheet worked out by the rules of that match. Raises `Invalid` if it is impossible."""
    if match.fixed_deals:
        return complete_fixed(sheet, match.fixed_deals, can_draw=match.can_draw)
    return complete(sheet, match.target)


def complete_imported(sheet: Sheet, match: Length) -> Sheet:
    """The sheet of a match from a club's past, whose final score may follow no known target."""
    final = sheet.victory_points
    is_final_alone = not sheet.deals and not sheet.forfeit
    if final and is_final_alone and min(final) >= 0 and _ahead(final):
        _check_winner(sheet, _ahead(final))
        return Sheet(victory_points=final, winner=_ahead(final))
    return complete_for(sheet, match)


def complete(sheet: Sheet, target: int) -> Sheet:
    """The sheet of a match to `target`, with its victory points and winner worked out.

    Raises `Invalid` if it is impossible.
    """
    if sheet.forfeit:
        return _complete_forfeit(sheet)
    if sheet.totals:
        message = _("This match is played to a target, so give its deals or its victory points.")
        raise Invalid("points", message)
    if sheet.deals:
        where, final = "deals", _add_up_victory_points(sheet.deals, target)
        if sheet.victory_points not in (None, final):
            message = _("The deals add up to %(ns)d to %(ew)d in victory points.")
            raise Invalid("victory_points", message % {"ns": final[0], "ew": final[1]})
    elif sheet.victory_points:
        where, final = "victory_points", sheet.victory_points
        _check_final(final, target)
    else:
        raise Invalid("deals", _("Give the deals, or the final victory points, or a forfeit."))

    stops_short = max(final) < target
    if stops_short and not sheet.time_called:
        message = _(
            "At %(ns)d to %(ew)d neither side has reached %(target)d victory points. "
            "Complete the score, or say that time was called."
        )
        raise Invalid(where, message % {"ns": final[0], "ew": final[1], "target": target})
    winner = _ahead(final) or _ahead(sheet.points) or sheet.winner
    if winner not in SIDES:
        raise Invalid("winner", _("The sides are level. Play one more deal, or say who won."))
    _check_winner(sheet, winner)
    return Sheet(sheet.deals, final, "", stops_short, winner)


def _add_up_victory_points(deals: tuple[Score, ...], target: int) -> Score:
    total = (0, 0)
    for number, (ns, ew) in enumerate(deals, 1):
        if max(total) >= target:
            message = _("Deal %(deal)d: the match was already won in deal %(last)d.")
            raise Invalid("deals", message % {"deal": number, "last": number - 1})
        _check_deal(number, ns, ew)
        total = (total[0] + victory_points_for(ns), total[1] + victory_points_for(ew))
    return total


def _check_final(final: Score, target: int) -> None:
    if min(final) < 0:
        message = _("%(ns)d to %(ew)d is impossible: victory points cannot be negative.")
    elif min(final) >= target:
        message = _("%(ns)d to %(ew)d is impossible: only one side can reach %(target)d.")
    elif max(final) > target + 1:
        message = _("%(ns)d to %(ew)d is impossible: the winner ends on %(target)d or %(most)d.")
    else:
        return
    facts = {"ns": final[0], "ew": final[1], "target": target, "most": target + 1}
    raise Invalid("victory_points", message % facts)


def complete_fixed(sheet: Sheet, deals: int, *, can_draw: bool = True) -> Sheet:
    """The sheet of a match of so many `deals`, with its totals and winner worked out.

    Where it cannot be drawn, level sides play one more deal. The sheet then counts that deal in,
    or gives the level score and names the winner.
    """
    if sheet.forfeit:
        return _complete_forfeit(sheet)
    if sheet.victory_points:
        message = _("This match is decided on points, so give points and not victory points.")
        raise Invalid("victory_points", message)
    may_go_on = not can_draw and deals % 2 == 0
    if sheet.deals:
        where, totals = "deals", _add_up_points(sheet.deals, deals, may_go_on)
        if sheet.totals not in (None, totals):
            message = _("The deals add up to %(ns)d to %(ew)d.")
            raise Invalid("points", message % {"ns": totals[0], "ew": totals[1]})
    elif sheet.totals:
        where, totals = "points", sheet.totals
        _check_totals(totals, deals, may_go_on)
    else:
        raise Invalid("points", _("Give the total points, or the deals, or a forfeit."))

    winner = _ahead(totals)
    extra_deal = sum(totals) > deals * DEAL_POINTS
    if not winner and not can_draw:
        if sheet.winner not in SIDES:
            message = _(
                "The sides are level, and this match needs a winner. Play one more deal, and "
                "count it in."
            )
            raise Invalid(where, message)
        winner, extra_deal = sheet.winner, True
    _check_winner(sheet, winner)
    return Sheet(sheet.deals, winner=winner, totals=totals, extra_deal=extra_deal)


def _add_up_points(deals: tuple[Score, ...], due: int, may_go_on: bool) -> Score:
    for number, (ns, ew) in enumerate(deals, 1):
        _check_deal(number, ns, ew)
    goes_on = may_go_on and len(deals) == due + 1 and not _ahead(_sum_of(deals[:due]))
    if len(deals) != due and not goes_on:
        message = ngettext(
            "This match has %(due)d deal, and the sheet has %(given)d.",
            "This match has %(due)d deals, and the sheet has %(given)d.",
            due,
        )
        raise Invalid("deals", message % {"due": due, "given": len(deals)})
    return _sum_of(deals)


def _check_totals(totals: Score, deals: int, may_go_on: bool) -> None:
    whole = deals * DEAL_POINTS
    if may_go_on and sum(totals) == whole + DEAL_POINTS:
        least, most = whole // 2 + MIN_POINTS, whole // 2 + MAX_POINTS
        message = _(
            "%(ns)d to %(ew)d is impossible. After a level score and one more deal, a side has "
            "%(least)d to %(most)d."
        )
    else:
        least, most = deals * MIN_POINTS, deals * MAX_POINTS
        message = _("%(ns)d to %(ew)d is impossible. A side scores %(least)d to %(most)d.")
        if sum(totals) != whole:
            message = _("%(ns)d and %(ew)d add up to %(sum)d, not %(whole)d.")
            facts = {"ns": totals[0], "ew": totals[1], "sum": sum(totals), "whole": whole}
            raise Invalid("points", message % facts)
    if min(totals) < least:
        facts = {"ns": totals[0], "ew": totals[1], "least": least, "most": most}
        raise Invalid("points", message % facts)


def _complete_forfeit(sheet: Sheet) -> Sheet:
    if sheet.forfeit not in (*SIDES, "both"):
        raise Invalid("forfeit", _("A forfeit is by NS, EW or both."))
    if sheet.deals or sheet.victory_points or sheet.totals:
        raise Invalid("forfeit", _("A forfeit has no score. Give one or the other."))
    winner = "" if sheet.forfeit == "both" else other_side(sheet.forfeit)
    _check_winner(sheet, winner)
    return Sheet(forfeit=sheet.forfeit, winner=winner)


def _check_winner(sheet: Sheet, winner: str) -> None:
    if sheet.winner not in ("", winner):
        raise Invalid("winner", _("The winner given does not match the score."))


def _check_deal(number: int, ns: int, ew: int) -> None:
    if ns + ew != DEAL_POINTS:
        message = _("Deal %(deal)d: %(ns)d and %(ew)d add up to %(sum)d, not 65.")
    elif not MIN_POINTS <= ns <= MAX_POINTS:
        message = _("Deal %(deal)d: %(ns)d to %(ew)d is impossible. A side scores 4 to 61.")
    else:
        return
    raise Invalid("deals", message % {"deal": number, "ns": ns, "ew": ew, "sum": ns + ew})


def _sum_of(deals: tuple[Score, ...]) -> Score:
    return sum(ns for ns, _ew in deals), sum(ew for _ns, ew in deals)


def _ahead(score: Score) -> str:
    """The side with the higher score, or an empty text if they are level."""
    return "" if score[0] == score[1] else "NS" if score[0] > score[1] else "EW"
