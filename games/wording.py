"""A result in words. Every page, print, export and line of the log takes them from here."""

from dataclasses import dataclass
from typing import Protocol, Self

from django.utils.translation import gettext as _

from games.sheets import Score, Sheet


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


@dataclass(frozen=True)
class Result:
    """How a match ended. NS comes first, and `points` are 0 to 0 where no deals were given."""

    winner: str
    victory_points: Score = (0, 0)
    points: Score = (0, 0)
    forfeit: str = ""
    time_called: bool = False

    @classmethod
    def of_sheet(cls, sheet: Sheet) -> Self:
        final = sheet.victory_points or (0, 0)
        return cls(sheet.winner, final, sheet.points, sheet.forfeit, sheet.time_called)

    @classmethod
    def of_match(cls, match: Stored) -> Self:
        final = match.ns_victory_points, match.ew_victory_points
        points = match.ns_points, match.ew_points
        return cls(match.winner, final, points, match.forfeit, match.time_called)

    def sentence(self, ns: str, ew: str) -> str:
        """The whole result. It names the winner, so that a score typed backwards is noticed."""
        winner, loser = (ns, ew) if self.winner == "NS" else (ew, ns)
        facts = {"winner": winner, "loser": loser, **self._figures()}
        if self.forfeit == "both":
            message = _("Both sides forfeit.")
        elif self.forfeit:
            message = _("%(winner)s won: %(loser)s forfeited.")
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
        """Such as `5–3`, with that side's figure first. A forfeit has none. Show `note` with it."""
        ours, theirs = self.victory_points if side == "NS" else self.victory_points[::-1]
        return "" if self.forfeit else f"{ours}–{theirs}"

    @property
    def note(self) -> str:
        """What decided it, where the score alone does not say. It reads true from either side."""
        if self.forfeit:
            return _("Both forfeit") if self.forfeit == "both" else _("Forfeit")
        if self._is_won_on_points:
            message = _("Time called, decided on points: %(most_points)d to %(least_points)d")
            return message % self._figures()
        if self._is_level:
            return _("Time called, decided by the extra deal")
        return _("Time called") if self.time_called else ""

    @property
    def _is_level(self) -> bool:
        return self.victory_points[0] == self.victory_points[1]

    @property
    def _is_won_on_points(self) -> bool:
        return self._is_level and self.points[0] != self.points[1]

    def _figures(self) -> dict[str, int]:
        least, most = sorted(self.victory_points)
        least_points, most_points = sorted(self.points)
        return {
            "most": most,
            "least": least,
            "most_points": most_points,
            "least_points": least_points,
        }
