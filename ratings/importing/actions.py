"""Importing a club's past results, and taking an import back."""

from django.db import transaction
from django.db.models import CharField, Count, QuerySet
from django.db.models.functions import Cast
from django.utils.translation import gettext as _

from clubs.audit import log
from clubs.locks import ATTEMPTS, lock_club, state_of_people, too_busy
from clubs.models import Club, User
from clubs.players.actions import teams_for
from common.bulk import NewRows, delete_rows
from common.errors import Conflict
from games.models import Match, MatchKind
from games.workers import wake_workers
from ratings.importing.plan import Plan, plan_import
from ratings.importing.results import Results
from ratings.models import HistoryImport, ImportedMatch
from ratings.recompute.updating import mark_stale


def imports_of(club: Club) -> QuerySet[HistoryImport]:
    return club.history_imports.annotate(matches=Count("rows")).order_by("-pk")


def import_history(
    actor: User, club: Club, results: Results, keep_repeats: bool = False
) -> tuple[Plan, HistoryImport | None]:
    """Add the matches that the club lacks, all or none. With none to add, nothing is recorded."""
    # On SQLite the lock stops the whole site's writes, so the rows are made before taking it.
    for _attempt in range(ATTEMPTS):
        seen = _state_of(club)
        ready = _Import(club, plan_import(club, results, keep_repeats))
        with transaction.atomic():
            lock_club(club)
            if _state_of(club) == seen:
                return ready.plan, ready.store(actor)
    raise too_busy()


def _state_of(club: Club) -> list[object]:
    return [state_of_people(club), list(club.history_imports.order_by("pk").values_list("pk"))]


class _Import:
    """The rows that a plan adds, ready to be inserted."""

    def __init__(self, club: Club, plan: Plan) -> None:
        self.club, self.plan = club, plan
        self.source = HistoryImport(club=club, digest=plan.digest)
        sides = sorted({side for match in plan.matches for side in (match.a, match.b)})
        pairs = ([plan.players[number] for number in side] for side in sides)
        teams, self.teams = teams_for(pairs, plan.new_players)
        team_of, zone = dict(zip(sides, teams, strict=True)), club.zone
        self.players = NewRows(plan.new_players)
        self.matches = NewRows(
            Match(
                kind=MatchKind.PEOPLE,
                club=club,
                ns=team_of[row.a],
                ew=team_of[row.b],
                status=Match.Status.FINISHED,
                revision=1,
                winner="NS" if row.a_won else "EW",
                time_called=row.score_a == row.score_b,
                ns_victory_points=int(row.score_a),
                ew_victory_points=int(row.score_b),
                played_at=row.date.replace(tzinfo=zone),
            )
            for row in plan.matches
        )
        self.links = NewRows(ImportedMatch(source=self.source, match=m) for m in self.matches.rows)

    def store(self, actor: User) -> HistoryImport | None:
        if not self.plan.matches:
            return None
        self.source.save()
        for rows in (self.players, self.teams, self.matches, self.links):
            rows.insert()
        after = {"matches": len(self.plan.matches)}
        log(self.club, actor, "import_history", self.source, after=after)
        mark_stale(self.matches.rows[0])
        wake_workers()
        return self.source


@transaction.atomic
def undo_history_import(actor: User, source: HistoryImport) -> None:
    """Remove an import's matches. The players that it added stay."""
    club = source.club
    lock_club(club)
    if not HistoryImport.objects.filter(pk=source.pk).exists():
        raise Conflict(_("This import has already been taken back."))
    matches = Match.objects.filter(pk__in=source.rows.values("match"))
    log(club, actor, "undo_history_import", source, before={"matches": matches.count()})
    earliest = matches.order_by("played_at").first()
    delete_rows(matches)
    # A later file may have skipped these matches, and must now be able to come again.
    club.history_imports.filter(pk__gt=source.pk).update(digest=Cast("id", CharField()))
    source.delete()
    if earliest:
        mark_stale(earliest)
        wake_workers()
