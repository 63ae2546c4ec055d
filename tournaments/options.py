"""The checks on a tournament's options, each alone and against the others."""

from django.utils.translation import gettext as _

from clubs.actions.naming import checked_name
from common.errors import Invalid, check_choice, check_range
from common.moments import check_moment
from engine.scoring import DEAL_POINTS
from games.modes import Mode
from games.online.timing import MOST_SECONDS
from tournaments import limits
from tournaments.contests.options import settle_options
from tournaments.desk.details import check_announcement
from tournaments.formats.registry import formats_for
from tournaments.models import Tournament

RANGES = {
    "target": limits.MOST_TARGET,
    "deals_per_match": limits.MOST_DEALS,
    "planned_rounds": limits.MOST_ROUNDS,
    "pools": limits.MOST_ENTRIES // 2,
    "round_days": limits.MOST_DAYS,
    "window_days": limits.MOST_DAYS,
    "qualifiers": limits.MOST_ENTRIES,
    "matches_per_pairing": limits.MOST_MATCHES_PER_PAIRING,
    "capacity": limits.MOST_ENTRIES,
    "affiliation_best": limits.MOST_ENTRIES,
    "matches": limits.MOST_MATCHES,
    "round_minutes": limits.MOST_ROUND_MINUTES,
    "seconds_per_card": MOST_SECONDS,
}


def check_options(tournament: Tournament) -> None:
    """Tidy a tournament's options, and raise `Invalid` for the first that is wrong."""
    tournament.name = checked_name(tournament.name)
    check_moment("starts_at", tournament.starts_at)
    check_announcement(tournament)
    for name, most in RANGES.items():
        check_range(name, getattr(tournament, name), most)
    if tournament.format not in formats_for(tournament.kind):
        for_people = _("This format is for people.")
        raise Invalid(
            "format", for_people if tournament.for_bots else _("This format is for bots.")
        )
    if tournament.for_bots and tournament.matches_per_pairing % 2:
        message = _("Give an even number: each set of cards is played twice, with sides swapped.")
        raise Invalid("matches_per_pairing", message)
    if not tournament.for_bots and tournament.matches_per_pairing != 1:
        raise Invalid("matches_per_pairing", _("People play one match per pairing."))
    settle_options(tournament)
    if "planned_rounds" not in tournament.rules.options:
        tournament.planned_rounds = None
    _check_length(tournament)
    _check_mode(tournament)
    allowed, chosen = tournament.allowed_tiebreaks, tournament.tiebreaks
    if len(set(chosen)) < len(chosen) or not set(chosen) <= set(allowed):
        message = _("This format can use each of these once: %(names)s.")
        raise Invalid("tiebreaks", message % {"names": ", ".join(allowed)})


def _check_length(tournament: Tournament) -> None:
    if tournament.deals_per_match and tournament.is_automatic:
        raise Invalid("deals_per_match", _("Bots play their matches to a target."))
    if tournament.is_ranked_on_points and not tournament.deals_per_match:
        message = _("To rank on points, give a number of deals, so that all play as many.")
        raise Invalid("deals_per_match", message)
    if not 0 <= tournament.bye_points <= DEAL_POINTS:
        raise Invalid("bye_points", _("Give a number from 0 to %(most)d.") % {"most": DEAL_POINTS})


def _check_mode(tournament: Tournament) -> None:
    check_choice("mode", tournament.mode, (Mode.TABLE, Mode.ONLINE))
    if tournament.for_bots and tournament.mode == Mode.ONLINE:
        raise Invalid("mode", _("Only people play online."))
    if not tournament.is_ranked_on_field:
        return
    if not tournament.is_online:
        raise Invalid("ranking", _("Only online tables hold the same cards, as matchpoints need."))
    if tournament.rules.has_fixtures:
        raise Invalid("ranking", _("Each match of a league has its own cards, so none compare."))
    if not tournament.deals_per_match:
        message = _("To rank on matchpoints, give a number of deals, so that all play as many.")
        raise Invalid("deals_per_match", message)
