"""The words for what the pure modules call by name."""

from django.utils.translation import gettext_lazy as _

from tournaments.ranking import tiebreaks
from tournaments.ranking.scoring import OutcomeKind

TIEBREAK_NAMES = {
    tiebreaks.WINS: _("Wins"),
    tiebreaks.BUCHHOLZ: _("Buchholz"),
    tiebreaks.BUCHHOLZ_CUT1: _("Buchholz cut 1"),
    tiebreaks.SONNEBORN_BERGER: _("Sonneborn-Berger"),
    tiebreaks.HEAD_TO_HEAD: _("Head-to-head"),
    tiebreaks.VICTORY_POINT_DIFFERENCE: _("Victory point difference"),
    tiebreaks.POINT_DIFFERENCE: _("Point difference"),
}
TIEBREAK_MEANINGS = {
    tiebreaks.WINS: _("Where points rank: 1 for a win, and a half for a draw."),
    tiebreaks.BUCHHOLZ: _("The sum of its opponents' scores."),
    tiebreaks.BUCHHOLZ_CUT1: _("The sum of its opponents' scores, without the lowest."),
    tiebreaks.SONNEBORN_BERGER: _(
        "The sum of the scores of the opponents that it beat, and half for a draw."
    ),
    tiebreaks.HEAD_TO_HEAD: _("How many level entries it goes ahead of, on their own matches."),
    tiebreaks.VICTORY_POINT_DIFFERENCE: _("Victory points for, less victory points against."),
    tiebreaks.POINT_DIFFERENCE: _("Points for, less points against."),
}
UNPLAYED_NAMES = {
    OutcomeKind.FORFEIT: _("Forfeit"),
    OutcomeKind.DOUBLE_FORFEIT: _("Both forfeit"),
    OutcomeKind.PENDING: _("To be played"),
    OutcomeKind.BYE: _("Bye"),
    OutcomeKind.HALF_BYE: _("Bye"),
    OutcomeKind.ABSENT: _("Absent"),
    OutcomeKind.SIT_OUT: _("Sits out"),
}
