"""Importing a club's past results, and taking an import back."""

from django.db import transaction
from django.db.models import CharField, Count, QuerySet
from django.db.models.functions import Cast
from django.utils.translation import gettext as _

from clubs.actions.clubs import lock_club
from clubs.audit import log
from clubs.models import Club, Player, Team, User
from common.errors import Conflict
from games.models import Kind, Match
from games.waking import wake_workers
from ratings.algorithms import Side
from ratings.importing import Results
from ratings.models import HistoryImport, ImportedMatch
from ratings.queries.history import Plan, plan_import
from ratings.recompute.updating import mark_stale


def imports_of(club: Club) -> QuerySet[HistoryImport]:
    return club.history_imports.annotate(matches=Count("rows")).order_by("-pk")


@transaction.atomic
def import_history(
    actor: User, club: Club, results: Results, keep_repeats: bool = False
) -> tuple[Plan, HistoryImport | None]:
    """Adds the matches that the club lacks. With none to add, nothing is recorded."""
    lock_club(club)
    plan = plan_import(club, results, keep_repeats)
    if not plan.matches:
        return plan, None
    Player.objects.bulk_create(plan.new_players)
    teams, zone = _teams(club, plan), club.zone
    matches = Match.objects.bulk_create(
        (
            Match(
                kind=Kind.PEOPLE,
                club=club,
                ns_id=teams[row.a],
                ew_id=teams[row.b],
                status=Match.Status.FINISHED,
                revision=1,
                winner="NS" if row.a_won else "EW",
                time_called=row.score_a == row.score_b,
                ns_victory_points=int(row.score_a),
                ew_victory_points=int(row.score_b),
                played_at=row.date.replace(tzinfo=zone),
            )
            for row in plan.matches
        ),
        batch_size=1000,
    )
    source = HistoryImport.objects.create(club=club, digest=plan.digest)
    links = (ImportedMatch(source=source, match_id=match.pk) for match in matches)
    ImportedMatch.objects.bulk_create(links, batch_size=1000)
    log(club, actor, "import_history", source, after={"matches": len(matches)})
    mark_stale(matches[0])
    wake_workers()
    return plan, source


def _teams(club: Club, plan: Plan) -> dict[Side, int]:
    sides = {side for match in plan.matches for side in (match.a, match.b)}
    pairs = {side: tuple(sorted(plan.players[number].pk for number in side)) for side in sides}
    new = (Team(a_id=a, b_id=b) for a, b in sorted(set(pairs.values())))
    Team.objects.bulk_create(new, batch_size=1000, ignore_conflicts=True)
    rows = Team.objects.filter(a__club=club).values_list("a", "b", "id")
    ids: dict[tuple[int, ...], int] = {(a, b): team for a, b, team in rows}
    return {side: ids[pair] for side, pair in pairs.items()}


@transaction.atomic
def undo_history_import(actor: User, source: HistoryImport) -> None:
    """Removes its matches. The players that it added stay."""
    club = source.club
    lock_club(club)
    if not HistoryImport.objects.filter(pk=source.pk).exists():
        raise Conflict(_("This import has already been taken back."))
    matches = Match.objects.filter(pk__in=source.rows.values("match"))
    log(club, actor, "undo_history_import", source, before={"matches": matches.count()})
    earliest = matches.order_by("played_at").first()
    matches.only("id").delete()
    # A later file may have skipped these matches, and must now be able to come again.
    club.history_imports.filter(pk__gt=source.pk).update(digest=Cast("id", CharField()))
    source.delete()
    if earliest:
        mark_stale(earliest)
        wake_workers()
