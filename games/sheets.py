"""Score sheets, as people fill them in, and what each one means. No database."""

from dataclasses import dataclass
from typing import Any, Self

from django.utils.translation import gettext as _

from common.errors import Invalid
from engine import SIDES, other_side, victory_points_for
from engine.scoring import DEAL_POINTS, MAX_POINTS, MIN_POINTS

Score = tuple[int, int]


@dataclass(frozen=True)
class Sheet:
    """Deals, or the final victory points alone, or a forfeit. NS comes first in every score."""

    deals: tuple[Score, ...] = ()
    victory_points: Score | None = None
    forfeit: str = ""
    time_called: bool = False
    winner: str = ""

    @classmethod
    def from_json(cls, value: dict[str, Any]) -> Self:
        final = value.get("victory_points")
        return cls(
            deals=tuple((ns, ew) for ns, ew in value.get("deals") or ()),
            victory_points=(final[0], final[1]) if final else None,
            forfeit=value.get("forfeit") or "",
            time_called=bool(value.get("time_called")),
            winner=value.get("winner") or "",
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "deals": [list(deal) for deal in self.deals],
            "victory_points": list(self.victory_points) if self.victory_points else None,
            "forfeit": self.forfeit or None,
            "time_called": self.time_called,
            "winner": self.winner or None,
        }

    @property
    def points(self) -> Score:
        return sum(ns for ns, _ew in self.deals), sum(ew for _ns, ew in self.deals)

    def agrees_with(self, other: "Sheet") -> bool:
        """For two completed sheets. One side may give the deals and the other only the total."""
        same_deals = not self.deals or not other.deals or self.deals == other.deals
        return same_deals and all(
            getattr(self, name) == getattr(other, name)
            for name in ("victory_points", "forfeit", "winner")
        )


def complete(sheet: Sheet, target: int) -> Sheet:
    """The sheet with its victory points and winner worked out. Raises `Invalid` if impossible."""
    if sheet.forfeit:
        return _complete_forfeit(sheet)
    if sheet.deals:
        field, final = "deals", _add_up(sheet.deals, target)
        if sheet.victory_points not in (None, final):
            message = _("The deals add up to %(ns)d to %(ew)d in victory points.")
            raise Invalid("victory_points", message % {"ns": final[0], "ew": final[1]})
    elif sheet.victory_points:
        field, final = "victory_points", sheet.victory_points
        _check_final(final, target)
    else:
        raise Invalid("deals", _("Give the deals, or the final victory points, or a forfeit."))

    stops_short = max(final) < target
    if stops_short and not sheet.time_called:
        message = _(
            "At %(ns)d to %(ew)d neither side has reached %(target)d victory points. "
            "Complete the score, or say that time was called."
        )
        raise Invalid(field, message % {"ns": final[0], "ew": final[1], "target": target})
    winner = _ahead(final) or _ahead(sheet.points) or sheet.winner
    if winner not in SIDES:
        raise Invalid("winner", _("The sides are level. Play one more deal, or say who won."))
    _check_winner(sheet, winner)
    return Sheet(sheet.deals, final, "", stops_short, winner)


def _complete_forfeit(sheet: Sheet) -> Sheet:
    if sheet.forfeit not in (*SIDES, "both"):
        raise Invalid("forfeit", _("A forfeit is by NS, EW or both."))
    if sheet.deals or sheet.victory_points:
        raise Invalid("forfeit", _("A forfeit has no score. Give one or the other."))
    winner = "" if sheet.forfeit == "both" else other_side(sheet.forfeit)
    _check_winner(sheet, winner)
    return Sheet(forfeit=sheet.forfeit, winner=winner)


def _check_winner(sheet: Sheet, winner: str) -> None:
    if sheet.winner not in ("", winner):
        raise Invalid("winner", _("The winner given does not match the score."))


def _add_up(deals: tuple[Score, ...], target: int) -> Score:
    total = (0, 0)
    for number, (ns, ew) in enumerate(deals, 1):
        facts = {"deal": number, "ns": ns, "ew": ew, "sum": ns + ew, "last": number - 1}
        if max(total) >= target:
            message = _("Deal %(deal)d: the match was already won in deal %(last)d.")
        elif ns + ew != DEAL_POINTS:
            message = _("Deal %(deal)d: %(ns)d and %(ew)d add up to %(sum)d, not 65.")
        elif not MIN_POINTS <= ns <= MAX_POINTS:
            message = _("Deal %(deal)d: %(ns)d to %(ew)d is impossible. A side scores 4 to 61.")
        else:
            total = (total[0] + victory_points_for(ns), total[1] + victory_points_for(ew))
            continue
        raise Invalid("deals", message % facts)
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


def _ahead(score: Score) -> str:
    return "" if score[0] == score[1] else "NS" if score[0] > score[1] else "EW"
