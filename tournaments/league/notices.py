"""Mail to a league's players about its fixtures. Call these inside the action's transaction."""

from collections.abc import Iterable, Sequence
from zlib import crc32

from django.conf import settings
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from clubs.mail.queue import address_in
from clubs.models import Player
from clubs.privacy import FULL_NAMES
from tournaments.league.fixtures import Fixture
from tournaments.models import Entry, Tournament
from tournaments.notices import mail, mail_players


def tell_of_fixtures(tournament: Tournament, entries: Iterable[Entry]) -> None:
    def wording() -> tuple[str, str]:
        subject = _("The fixtures of %(tournament)s are out") % {"tournament": tournament.name}
        return subject, _("Your page lists your matches, and lets you agree a time for each.")

    for entry in entries:
        key = f"fixtures:{tournament.pk}:{tournament.revision}"
        mail_players(entry.players, key, wording, entry.private_path)


def tell_of_time(fixture: Fixture) -> None:
    def wording() -> tuple[str, str]:
        subject = _("Your match has a new time or place: %(match)s") % _facts(fixture)
        return subject, "\n".join([fixture.tournament.name, fixture.when, fixture.venue]).strip()

    for entry in (fixture.host, fixture.guest):
        key = f"time:{fixture.match.pk}:{fixture.appointment.changes}"
        mail_players(_seated(fixture, entry), key, wording, entry.private_path)


def tell_of_proposal(fixture: Fixture, to: Entry) -> None:
    appointment = fixture.appointment

    def wording() -> tuple[str, str]:
        subject = _("Your opponents propose a time: %(match)s") % _facts(fixture)
        lines = fixture.tournament.name, fixture.when_proposed, appointment.proposed_venue
        return subject, "\n".join(lines).strip()

    # The key outlives the mail, so it holds a checksum of the place and not its name.
    proposal = f"{appointment.proposed_at}:{crc32(appointment.proposed_venue.encode())}"
    key = f"proposal:{fixture.match.pk}:{appointment.changes}:{proposal}"
    mail_players(_seated(fixture, to), key, wording, to.private_path)


def remind_of(fixture: Fixture) -> int:
    """Mail a reminder to the players who ask for mail, and to each team's contact."""

    def wording() -> tuple[str, str]:
        subject = _("Your match is still to be played: %(match)s") % _facts(fixture)
        text = _("The organiser of %(tournament)s asks you to agree a time, or to send the result.")
        return subject, text % _facts(fixture)

    key, addresses = f"reminder:{fixture.match.pk}:{timezone.localdate()}", set()
    for entry in (fixture.host, fixture.guest):
        addresses |= mail_players(_seated(fixture, entry), key, wording, entry.private_path)
        address = address_in(entry.contact)
        if settings.SENDS_MAIL and address and entry.takes_reminders and address not in addresses:
            stop = reverse("entry-stop-mail", args=[entry.token])
            with translation.override(entry.language or settings.LANGUAGE_CODE):
                mail(address, entry, key, wording, entry.private_path, stop)
            addresses.add(address)
    return len(addresses)


def _facts(fixture: Fixture) -> dict[str, str]:
    return {"match": fixture.title(FULL_NAMES), "tournament": fixture.tournament.name}


def _seated(fixture: Fixture, entry: Entry) -> Sequence[Player]:
    """An entry's own players, without one whose place a reserve has taken."""
    team = fixture.team_for(entry)
    return [player for player in entry.players if player.pk in (team.a_id, team.b_id)]
