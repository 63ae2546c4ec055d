"""Who has a place and who waits for one. Callers hold the tournament's lock."""

from collections.abc import Sequence

from django.conf import settings
from django.db.models import Max
from django.utils import translation
from django.utils.translation import gettext as _

from clubs.mail import address_in, queue_mail
from tournaments.actions.lock import log
from tournaments.limits import MOST_ENTRIES
from tournaments.models import Entry, Tournament


def count_free_places(tournament: Tournament) -> int:
    if tournament.capacity is None:
        return MOST_ENTRIES
    return max(0, tournament.capacity - tournament.entries.holding_a_place().count())


def line_up(tournament: Tournament, entries: Sequence[Entry]) -> None:
    """Number these new entries, and put those that find no place on the waiting list."""
    last = tournament.entries.aggregate(last=Max("number"))["last"] or 0
    free = count_free_places(tournament)
    for index, entry in enumerate(entries):
        entry.number, entry.waiting = last + index + 1, index >= free
        entry.language = translation.get_language() or ""


def line_up_again(tournament: Tournament, entry: Entry) -> None:
    """Find a place for an entry that is about to come back, or have it wait.

    One that is already in the draw keeps its place.
    """
    if tournament.is_open or not entry.seeding:
        entry.waiting = not count_free_places(tournament)


def fill_places(tournament: Tournament) -> None:
    """Give the free places to those who have waited longest.

    It does nothing once round 1 is paired, since those who wait may have gone home.
    """
    waiting = tournament.entries.with_players().on_the_waiting_list()
    if not tournament.is_open or not waiting.exists():
        return
    if moving := list(waiting[: count_free_places(tournament)]):
        tournament.entries.filter(pk__in=[entry.pk for entry in moving]).update(waiting=False)
        log(None, tournament, "fill_places", entries=[entry.pk for entry in moving])
    for entry in moving:
        tell_of_place(tournament, entry)


def tell_of_place(tournament: Tournament, entry: Entry) -> None:
    facts = {"entry": entry, "tournament": tournament.name, "number": entry.number}
    with translation.override(entry.language or settings.LANGUAGE_CODE):
        subject = _("You have a place in %(tournament)s") % facts
        body = _(
            "A place has come free in %(tournament)s, and it goes to %(entry)s, with the number "
            "%(number)s.\n\nYour private link shows your table on the day. If you can no longer "
            "come, please say so there or to the organiser."
        )
        link = settings.SITE_URL + entry.private_path
        queue_mail(address_in(entry.contact), subject, f"{body % facts}\n\n{link}", entry)
