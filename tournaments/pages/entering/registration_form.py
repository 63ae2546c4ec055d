"""The form of a team that registers itself."""

from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _

from clubs.players.actions import Someone
from common.names import MAX_NAME_LENGTH, clean_name
from tournaments.details import detail_fields, known_affiliations
from tournaments.models import Tournament
from tournaments.pages.entering.forms import PeopleForm
from tournaments.pages.entering.known_players import KnownPlayers

SEATS = ("player1", "player2")
OWN_DETAILS = ("affiliation", "contact")


class RegistrationForm(PeopleForm):
    """The form by which people register themselves.

    It asks "Did you mean" about a name that is new to the club and close to a known player's.
    """

    def __init__(
        self, data: QueryDict | None, tournament: Tournament, known: KnownPlayers | None
    ) -> None:
        super().__init__(data, tournament, known)
        if tournament.is_large_event:
            self.fields |= {name: detail_fields()[name] for name in OWN_DETAILS}
            self.fields["contact"].help_text = _(
                "Only the organisers see it. They use it to tell you of a place or a change."
            )
            self.affiliations = known_affiliations(tournament)
        if data and known:
            for seat in filter(self.fields.__contains__, SEATS):
                self._ask_about(seat, clean_name(data.get(seat, "")[:MAX_NAME_LENGTH]), known)
            self.order_fields([name for seat in SEATS for name in (seat, f"{seat}_meant")])

    def details(self) -> dict[str, str]:
        return {name: self.cleaned_data[name] for name in OWN_DETAILS if name in self.fields}

    def _ask_about(self, seat: str, typed: str, known: KnownPlayers) -> None:
        if not (alike := known.alike(typed)):
            return
        # Each value holds what was typed, so that an answer never outlives its question.
        choices: list[tuple[str, Any]] = [(f"{one.pk} {typed}", known.label(one)) for one in alike]
        choices.append((f"new {typed}", _("No, %(name)s is a new player") % {"name": typed}))
        question = _("The club knows a name like “%(name)s”. Choose one.") % {"name": typed}
        self.fields[f"{seat}_meant"] = forms.ChoiceField(
            label=_("Did you mean"),
            choices=choices,
            error_messages={"required": question, "invalid_choice": question.replace("%", "%%")},
            widget=forms.RadioSelect,
        )

    def _player(self, name: str) -> Someone:
        meant = self.cleaned_data.get(f"{name}_meant", "").partition(" ")[0]
        if self.known and meant.isdecimal():
            return self.known.players[int(meant)]
        return super()._player(name)
