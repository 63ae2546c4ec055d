"""Creating a tournament, changing its options and deleting it."""

from collections.abc import Iterable
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from clubs.actions.naming import checked_name
from clubs.models import Club, User
from common.bulk import delete_rows
from common.errors import Conflict, Invalid, check_choice
from common.moments import check_moment
from engine import new_seed
from engine.scoring import DEAL_POINTS
from games.models import Kind, Match
from games.modes import Mode
from games.online.timing import MOST_SECONDS
from ratings.recompute.updating import mark_stale
from tournaments import limits
from tournaments.actions.lock import changing, log, reread
from tournaments.actions.online_tables import tables_in
from tournaments.actions.settling import requalify, settle
from tournaments.actions.waiting_list import fill_places
from tournaments.consequences import Consequence
from tournaments.contests.options import follow_changes, settle_options
from tournaments.contests.seals import forget_submissions
from tournaments.desk.details import UNLOGGED, check_announcement
from tournaments.formats.field import check_size
from tournaments.formats.registry import formats_for
from tournaments.history.progress import matches_of
from tournaments.models import Tournament

DEFAULT_MATCHES_PER_PAIRING = 10
ALWAYS_EDITABLE = (
    "name",
    "starts_at",
    "tiebreaks",
    "planned_rounds",
    "rated",
    "self_registration",
    "check_in",
    "round_minutes",
    "bye_points",
    "share_source",
    "description",
    "venue",
    "fee",
    "currency",
    "capacity",
    "entries_close_at",
    "keep_apart",
    "affiliation_best",
)
EDITABLE_UNTIL_ROUND_1 = (
    "kind",
    "format",
    "mode",
    "seconds_per_card",
    "target",
    "deals_per_match",
    "ranking",
    "seeding",
    "double",
    "pools",
    "qualifiers",
    "round_days",
    "window_days",
    "third_place",
    "consolation",
    "matches_per_pairing",
    "matches",
    "members_only",
)
OPTIONS = ALWAYS_EDITABLE + EDITABLE_UNTIL_ROUND_1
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


def create_tournament(actor: User | None, club: Club, **options: Any) -> Tournament:
    """Create a tournament with any of `OPTIONS`.

    Authors can enter their bots unless `self_registration` says otherwise.
    """
    assert options.keys() <= set(OPTIONS), options
    if options.get("kind") == Kind.BOTS:
        defaults = {"matches_per_pairing": DEFAULT_MATCHES_PER_PAIRING, "self_registration": True}
        options = defaults | options
    tournament = Tournament(club=club, seed=new_seed(), **options)
    if options.get("tiebreaks") is None:
        tournament.tiebreaks = list(tournament.usual_tiebreaks)
    _check(tournament)
    with transaction.atomic():
        tournament.save()
        log(actor, tournament, "create_tournament", name=tournament.name)
    return tournament


def update_tournament(
    actor: User | None, tournament: Tournament, **options: Any
) -> list[Consequence]:
    """Change any of `OPTIONS`. More rounds resume a tournament that had finished by itself."""
    assert options.keys() <= set(OPTIONS), options
    with changing(tournament):
        changes = {k: value for k, value in options.items() if getattr(tournament, k) != value}
        before = {name: getattr(tournament, name) for name in changes}
        tiebreaks_were = tournament.format, tournament.allowed_tiebreaks
        was = tournament.kind, tournament.rules.players_enter_alone
        _require_changeable(tournament, changes.keys())
        for name, value in changes.items():
            setattr(tournament, name, value)
        outdated = tiebreaks_were != (tournament.format, tournament.allowed_tiebreaks)
        if tournament.tiebreaks is None or (outdated and "tiebreaks" not in options):
            tournament.tiebreaks = list(tournament.usual_tiebreaks)
        # A number of rounds that suited the old format would cut a fixed draw short.
        if "format" in changes and not tournament.rules.is_drawn_afresh:
            tournament.planned_rounds = changes.get("planned_rounds")
        if (
            was != (tournament.kind, tournament.rules.players_enter_alone)
            and tournament.entries.exists()
        ):
            raise Conflict(
                _("The entries would not fit that kind of tournament. Remove them first.")
            )
        if changes.keys() & {"format", "ranking"}:
            _check_entries_fit(tournament)
        follow_changes(tournament, changes)
        _check(tournament)
        if "planned_rounds" in changes and tournament.total_rounds:
            _change_rounds(tournament)
        if "rated" in changes:
            _change_rated(tournament)
        also = requalify(tournament) if changes.keys() & {"tiebreaks", "bye_points"} else []
        also += settle(tournament)
        if changes:
            logged = {name: changes[name] for name in changes if name not in UNLOGGED}
            were = {name: before[name] for name in logged}
            log(actor, tournament, "update_tournament", None, were, also, **logged)
        fill_places(tournament)
    return also


def delete_tournament(actor: User | None, tournament: Tournament) -> None:
    """Delete a tournament with its entries and matches. The ratings then forget them."""
    with transaction.atomic():
        reread(tournament, lock=True)
        matches = matches_of(tournament)
        if tournament.for_bots and matches.filter(status=Match.Status.FINISHED).exists():
            if tournament.is_finished:
                raise Conflict(_("Its matches belong to the bots' records, so it stays."))
            raise Conflict(_("Its matches belong to the bots' records. Finish it instead."))
        _outdate_ratings(tournament)
        # The log's earlier lines go on naming these entries.
        roster = [
            (entry.pk, entry.name, [player.pk for player in entry.players])
            for entry in tournament.entries.with_players()
        ]
        log(actor, tournament, "delete_tournament", name=tournament.name, roster=roster)
        forget_submissions(tournament)
        delete_rows(matches)
        delete_rows(tournament.rounds.all())
        tournament.delete()


def fixed_options(tournament: Tournament) -> set[str]:
    """The options that can no longer be changed."""
    if tournament.is_open:
        return set()
    return set(EDITABLE_UNTIL_ROUND_1).difference(tournament.rules.late_options(tournament))


def _require_changeable(tournament: Tournament, names: Iterable[str]) -> None:
    fixed = fixed_options(tournament).intersection(names)
    if fixed == {"third_place"} and "third_place" in tournament.rules.options:
        raise Conflict(
            _("The match for third place is fixed once the final is paired. Undo the final first.")
        )
    if fixed:
        option = Tournament._meta.get_field(min(fixed)).verbose_name  # type: ignore[union-attr]
        message = _("“%(option)s” is fixed once round 1 is paired.")
        raise Conflict(message % {"option": option})


def _check(tournament: Tournament) -> None:
    tournament.name = checked_name(tournament.name)
    check_moment("starts_at", tournament.starts_at)
    check_announcement(tournament)
    for name, most in RANGES.items():
        value = getattr(tournament, name)
        if value is not None and not 1 <= value <= most:
            raise Invalid(name, _("Give a number from 1 to %(most)d.") % {"most": most})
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


def _check_entries_fit(tournament: Tournament) -> None:
    """Refuse a new format that some entries do not fit: its pages would hide what still counts."""
    for entry in tournament.entries.with_players().order_by("pk"):
        if entry.starting_score and not tournament.rules.is_drawn_afresh:
            message = _("%(entry)s has a starting score, and that format has none. Clear it first.")
        elif entry.skips and not tournament.rules.rounds_can_be_skipped:
            message = _("%(entry)s skips a round, which a knockout forbids. Clear that first.")
        elif entry.adjustments and not tournament.is_ranked_on_points:
            message = _("%(entry)s has a bonus or a penalty in points. Remove that first.")
        else:
            continue
        raise Conflict(message % {"entry": entry})


def _change_rounds(tournament: Tournament) -> None:
    if tournament.planned_rounds is None:
        return
    if tournament.site_deals and tournament.is_finished:
        raise Conflict(_("Its seed has been published, so no more cards can be dealt from it."))
    if tournament.planned_rounds < (paired := tournament.rounds.count()):
        message = _("Round %(round)d is already paired.") % {"round": paired}
        raise Invalid("planned_rounds", message)
    tournament.total_rounds = tournament.planned_rounds
    check_size(tournament, tournament.entries.count(), tournament.total_rounds)


def _change_rated(tournament: Tournament) -> None:
    if tournament.for_bots and not tournament.is_open:
        raise Conflict(_("Whether a bot tournament is rated is fixed once round 1 is paired."))
    matches_of(tournament).update(rated=tournament.rated)
    tables_in(tournament).update(rated=tournament.rated)
    _outdate_ratings(tournament)


def _outdate_ratings(tournament: Tournament) -> None:
    finished = matches_of(tournament).filter(status=Match.Status.FINISHED)
    if first := finished.order_by("played_at", "id").first():
        mark_stale(first)
