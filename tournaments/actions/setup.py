"""Creating a tournament, changing its options and deleting it."""

from collections.abc import Iterable
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from clubs.models import Club, User
from common.bulk import delete_rows
from common.errors import Conflict, Invalid
from engine import new_seed
from games.models import Kind, Match
from ratings.recompute.updating import mark_stale
from tournaments.actions.lock import changing, log, reread
from tournaments.actions.settling import requalify, settle
from tournaments.actions.waiting_list import fill_places
from tournaments.consequences import Consequence
from tournaments.contests.options import follow_changes
from tournaments.contests.seals import forget_submissions
from tournaments.desk.details import UNLOGGED
from tournaments.finished import seed_published_refusal
from tournaments.formats.field import check_size
from tournaments.history.progress import matches_of
from tournaments.models import Tournament
from tournaments.options import check_options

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
    check_options(tournament)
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
        check_options(tournament)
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
        raise seed_published_refusal()
    if tournament.planned_rounds < (paired := tournament.rounds.count()):
        message = _("Round %(round)d is already paired.") % {"round": paired}
        raise Invalid("planned_rounds", message)
    tournament.total_rounds = tournament.planned_rounds
    check_size(tournament, tournament.entries.count(), tournament.total_rounds)


def _change_rated(tournament: Tournament) -> None:
    if tournament.for_bots and not tournament.is_open:
        raise Conflict(_("Whether a bot tournament is rated is fixed once round 1 is paired."))
    matches_of(tournament).update(rated=tournament.rated)
    _outdate_ratings(tournament)


def _outdate_ratings(tournament: Tournament) -> None:
    finished = matches_of(tournament).filter(status=Match.Status.FINISHED)
    if first := finished.order_by("played_at", "id").first():
        mark_stale(first)
