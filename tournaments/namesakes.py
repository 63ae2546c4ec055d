"""Entries of one tournament that bear the same name."""

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from common.errors import Invalid
from tournaments.models import Entry, Tournament
from tournaments.models.entry import COLUMNS, Namesake, marks_of, team_key


def check_name_is_free(tournament: Tournament, name: str, entry: Entry | None = None) -> None:
    """Refuse a team name that another entry has. A list, or an organiser by API, may repeat one."""
    if not name.strip() or (entry and team_key(entry.name) == team_key(name)):
        return
    taken = tournament.entries.exclude(name="").values_list("name", flat=True)
    if twin := next((other for other in taken if team_key(other) == team_key(name)), None):
        message = _("Another entry is called %(name)s. Choose another name.")
        raise Invalid("name", message % {"name": twin})


def mark_namesakes(tournament: Tournament | int, *held: Entry) -> None:
    """Store which of a tournament's entries need telling apart from a namesake.

    Call it after any change to who is entered or to a name. The `held` objects are updated too.
    """
    entries = Entry.objects.filter(tournament=tournament)
    marks = marks_of(entries.values_list(*COLUMNS))
    stored = dict(entries.values_list("pk", "namesake"))
    for mark in Namesake:
        if changed := [pk for pk in marks if marks[pk] == mark != stored[pk]]:
            entries.filter(pk__in=changed).update(namesake=mark)
    for entry in held:
        entry.namesake = marks[entry.pk]


def mark_namesakes_beside(entries: QuerySet[Entry]) -> None:
    """Mark the namesakes in these entries' tournaments, after a change to one of their players."""
    for tournament in set(entries.values_list("tournament", flat=True)):
        mark_namesakes(tournament)
