"""The forms that name an entry's players or bots."""

from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from clubs.models import Player, User
from clubs.players.actions import Someone
from common.names import MAX_NAME_LENGTH
from games.bots.access import enterable_versions
from games.models import BotVersion
from tournaments.details import DETAILS, Details, detail_fields
from tournaments.models import Tournament
from tournaments.pages.entering.known_players import KnownPlayers


def player_field(label: Any) -> forms.CharField:
    attrs = {"list": "known-players", "autocomplete": "off", "autocapitalize": "words"}
    # Room for a namesake's number after the longest name.
    length = MAX_NAME_LENGTH + 20
    return forms.CharField(label=label, max_length=length, widget=forms.TextInput(attrs))


def score_field() -> forms.FloatField:
    widget = forms.TextInput({"inputmode": "decimal", "autocomplete": "off"})
    return forms.FloatField(required=False, localize=True, widget=widget)


def name_the_unit(field: forms.Field, tournament: Tournament) -> None:
    """Label a starting score's field with the unit that ranks the tournament."""
    measure = tournament.rules.measure(tournament)
    field.label, field.help_text = measure.start_title, measure.start_help


class PeopleForm(forms.Form):
    """The form that enters people in a tournament.

    `known` is None for someone who may not see the club's names.
    """

    player1 = player_field(_("Player 1"))
    player2 = player_field(_("Player 2"))
    name = forms.CharField(label=_("Team name"), max_length=MAX_NAME_LENGTH, required=False)

    def __init__(
        self, data: QueryDict | None, tournament: Tournament, known: KnownPlayers | None
    ) -> None:
        super().__init__(data)
        self.known = known
        if tournament.rules.players_enter_alone:
            self.fields["player1"].label = _("Player")
            del self.fields["player2"], self.fields["name"]

    def players(self) -> list[Someone]:
        return [self._player(name) for name in ("player1", "player2") if name in self.fields]

    def _player(self, name: str) -> Someone:
        text: str = self.cleaned_data[name]
        if self.cleaned_data.get(f"{name}_is_new"):
            return Player(name=text)
        return self.known.find(text) if self.known else text


class DeskForm(PeopleForm):
    """The organiser's form for a new entry. It can add a new player under a known name."""

    player1_is_new = forms.BooleanField(
        label=_("Player 1 is new, though a known player has that name"), required=False
    )
    player2_is_new = forms.BooleanField(
        label=_("Player 2 is new, though a known player has that name"), required=False
    )
    checked_in = forms.BooleanField(label=_("Check in now"), required=False, initial=True)
    starting_score = score_field()

    def __init__(self, data: QueryDict | None, tournament: Tournament, known: KnownPlayers) -> None:
        super().__init__(data, tournament, known)
        if tournament.rules.players_enter_alone:
            self.fields["player1_is_new"].label = _("New, though a known player has that name")
            del self.fields["player2_is_new"]
        if not (tournament.check_in and tournament.is_open):
            del self.fields["checked_in"]
        name_the_unit(self.fields["starting_score"], tournament)
        if tournament.is_open or "starting_score" not in tournament.rules.entry_options:
            del self.fields["starting_score"]
        self.fields |= detail_fields()
        if not tournament.fee:
            del self.fields["paid"]

    def details(self) -> Details:
        return Details(**{name: self.cleaned_data[name] for name in DETAILS if name in self.fields})


class BotsForm(forms.Form):
    def __init__(
        self, data: QueryDict | None, tournament: Tournament, user: User, is_organiser: bool
    ) -> None:
        super().__init__(data)
        self.offered = {
            version.pk: version
            for version in enterable_versions(user, is_organiser)
            if not tournament.rules.bot_refusal(version)
        }
        own = [version for version in self.offered.values() if version.bot.owner_id == user.pk]
        self.has_bots = bool(self.offered if is_organiser else own)
        firsts = self.offered.values() if is_organiser else own
        self.fields["bot"] = forms.TypedChoiceField(
            label=_("Bot"), choices=list(map(_choice, firsts)), coerce=int
        )
        self.fields["partner"] = forms.TypedChoiceField(
            label=_("Partner"),
            choices=[("", _("Itself")), *map(_choice, self.offered.values())],
            coerce=int,
            required=False,
        )
        self.fields["name"] = PeopleForm.base_fields["name"]

    def versions(self) -> list[BotVersion]:
        bot, partner = self.cleaned_data["bot"], self.cleaned_data["partner"]
        return [self.offered[bot], self.offered[partner or bot]]


def _choice(version: BotVersion) -> tuple[int, str]:
    return version.pk, str(version)
