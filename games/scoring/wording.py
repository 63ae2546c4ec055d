"""A result in words. Every page, print, export and line of the log takes them from here."""

from dataclasses import dataclass
from typing import Protocol, Self

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from games.scoring.sheets import Score, Sheet


class Stored(Protocol):
    """A finished match, or a row of its columns."""

    @property
    def winner(self) -> str: ...
    @property
    def forfeit(self) -> str: ...
    @property
    def time_called(self) -> bool: ...
    @property
    def ns_victory_points(self) -> int: ...
    @property
    def ew_victory_points(self) -> int: ...
    @property
    def ns_points(self) -> int: ...
    @property
    def ew_points(self) -> int: ...
    @property
    def deal_count(self) -> int: ...
    @property
    def fixed_deals(self) -> int | None: ...


@dataclass(frozen=True)
class Result:
    """How a match ended. NS comes first, and `points` are 0 to 0 where no deals were given."""

    winner: str
    victory_points: Score = (0, 0)
    points: Score = (0, 0)
    forfeit: str = ""
    time_called: bool = False
    # A match of fixed length is decided on points, and is a draw if it has no winner.
    is_fixed: bool = False
    extra_deal: bool = False

    @classmethod
    def of_sheet(cls, sheet: Sheet) -> Self:
        if sheet.totals:
            return cls(
                sheet.winner, points=sheet.totals, is_fixed=True, extra_deal=sheet.extra_deal
            )
        final = sheet.victory_points or (0, 0)
        return cls(sheet.winner, final, sheet.points, sheet.forfeit, sheet.time_called)

    @classmethod
    def of_match(cls, match: Stored) -> Self:
        final = match.ns_victory_points, match.ew_victory_points
        points = match.ns_points, match.ew_points
        if match.fixed_deals and not match.forfeit:
            was_level = points[0] == points[1] or match.deal_count > match.fixed_deals
            extra_deal = was_level and bool(match.winner)
            return cls(match.winner, points=points, is_fixed=True, extra_deal=extra_deal)
        return cls(match.winner, final, points, match.forfeit, match.time_called)

    @property
    def is_drawn(self) -> bool:
        return not self.winner and not self.forfeit

    @property
    def figures(self) -> Score:
        """The score that counts: points in a match of fixed length, else victory points."""
        return self.points if self.is_fixed else self.victory_points

    def sentence(self, ns: str, ew: str) -> str:
        """The whole result. It names the winner, so that a score typed backwards is noticed."""
        winner, loser = (ns, ew) if self.winner == "NS" else (ew, ns)
        facts = {"winner": winner, "loser": loser, "ns": ns, "ew": ew, **self._facts()}
        if self.forfeit == "both":
            message = _("Both sides forfeit.")
        elif self.forfeit:
            message = _("%(winner)s won: %(loser)s forfeited.")
        elif self.is_drawn:
            message = _("%(ns)s and %(ew)s drew, with %(most)d points each.")
        elif self.extra_deal:
            message = _("%(winner)s beat %(loser)s in the extra deal: %(most)d to %(least)d.")
        elif self._is_won_on_points:
            message = _(
                "Time was called at %(most)d–%(least)d, and %(winner)s beat %(loser)s on points, "
                "%(most_points)d to %(least_points)d."
            )
        elif self._is_level:
            message = _(
                "Time was called at %(most)d–%(least)d, and %(winner)s beat %(loser)s in the "
                "extra deal."
            )
        elif self.time_called:
            message = _("%(winner)s beat %(loser)s by %(most)d to %(least)d when time was called.")
        else:
            message = _("%(winner)s beat %(loser)s by %(most)d to %(least)d.")
        return message % facts

    def score(self, side: str = "NS") -> str:
        """The score as text, such as `5–3`, with that side's figure first.

        A forfeit has none. Show `note` with it.
        """
        ours, theirs = self.figures if side == "NS" else self.figures[::-1]
        return "" if self.forfeit else f"{ours}–{theirs}"

    @property
    def note(self) -> str:
        """What decided it, where the score alone does not say. It reads true from either side."""
        if self.forfeit:
            return _("Both forfeit") if self.forfeit == "both" else _("Forfeit")
        if self.is_drawn:
            return pgettext("result", "Draw")
        if self.extra_deal:
            return _("Decided by the extra deal")
        if self._is_won_on_points:
            message = _("Time called, decided on points: %(most_points)d to %(least_points)d")
            return message % self._facts()
        if self._is_level:
            return _("Time called, decided by the extra deal")
        return _("Time called") if self.time_called else ""

    @property
    def _is_level(self) -> bool:
        return self.figures[0] == self.figures[1]

    @property
    def _is_won_on_points(self) -> bool:
        return self._is_level and self.points[0] != self.points[1]

    def _facts(self) -> dict[str, int]:
        least, most = sorted(self.figures)
        least_points, most_points = sorted(self.points)
        return {
            "most": most,
            "least": least,
            "most_points": most_points,
            "least_points": least_points,
        }
