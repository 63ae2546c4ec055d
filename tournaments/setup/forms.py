"""The form of a tournament's options. Its boxes are made from `OPTIONS`."""

import re
from collections.abc import Iterable
from itertools import zip_longest
from typing import Any

from django import forms
from django.db import models
from django.http import QueryDict
from django.utils.formats import localize_input
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from common.forms import EditForm, NumberField
from common.moments import LocalTimeField
from tournaments.formats.base import Format
from tournaments.formats.columns import TIEBREAK_MEANINGS, TIEBREAK_NAMES
from tournaments.limits import MOST_AMOUNT
from tournaments.models import Tournament
from tournaments.options import OPTIONS, Option, Part, shown_value
from tournaments.ranking.tiebreaks import EVERY_TIEBREAK, TIEBREAKS
from tournaments.registry import FormatName, format_named, formats_for

PLACES = [f"tiebreak{number}" for number in range(1, len(TIEBREAKS) + 1)]


class AmountField(forms.DecimalField):
    """A field for an amount of money.

    It takes a comma or a point, in any language, and ignores a currency sign.
    """

    def __init__(self, **options: Any) -> None:
        widget = forms.TextInput({"inputmode": "decimal", "autocomplete": "off"})
        bounds: dict[str, Any] = {"min_value": 0, "max_value": MOST_AMOUNT}
        super().__init__(decimal_places=2, required=False, widget=widget, **bounds, **options)

    def to_python(self, value: Any) -> Any:
        return super().to_python(re.sub(r"[\s€$£]", "", str(value or "")).replace(",", "."))

    def has_changed(self, initial: Any, data: Any) -> bool:
        return super().has_changed(self.to_python(initial), data)


def as_typed(amount: Any) -> str:
    """An amount as its box shows it."""
    return "" if amount is None else str(localize_input(amount if amount % 1 else int(amount)))


class LinesField(forms.CharField):
    """A text field whose line breaks are always one character.

    A browser sends each line break as two characters, which would count as a change.
    """

    def to_python(self, value: Any) -> str | None:
        return super().to_python("\n".join(str(value or "").splitlines()))

    def has_changed(self, initial: Any, data: Any) -> bool:
        return self.to_python(initial) != self.to_python(data)


class FormatButtons(forms.RadioSelect):
    """Each button tells the stylesheet which `data-option` parts of the form go with it."""

    def create_option(self, name: str, value: Any, *more: Any, **named: Any) -> dict[str, Any]:
        button = super().create_option(name, value, *more, **named)
        rules = format_named(value)
        button["attrs"]["data-offers"] = " ".join([*rules.options, usual_order_key(rules)])
        return button


class OptionsForm(EditForm):
    # A browser would refuse to send the form over an empty box that is hidden, and not say why.
    use_required_attribute = False

    own_order = forms.BooleanField(label=gettext_lazy("Choose another order"), required=False)

    def __init__(self, data: QueryDict | None, tournament: Tournament) -> None:
        """`tournament` is the one to edit, or an unsaved one that holds the defaults."""
        super().__init__(data)
        self.tournament = tournament
        self.formats = self._formats_on_offer()
        for name, option in OPTIONS.items():
            if self._offers(option):
                self._add_box(option, shown_value(tournament, name))
        self.fields["name"].widget.attrs["required"] = True
        self._add_tiebreak_boxes()
        if data is not None:
            self.data = self._with_omitted_boxes(data)

    def add_prefix(self, field_name: str) -> str:
        # A box called `matches` would hide the form's own `matches()` from scripts.
        return "budget" if field_name == "matches" else field_name

    def clean(self) -> None:
        if self.errors or not self.cleaned_data.get("own_order"):
            return
        # The action refuses these too, but by their names in the API, and not beside their box.
        chosen = [self.cleaned_data[place] for place in PLACES]
        for at, name in enumerate(chosen):
            if name and name not in self._as_chosen().allowed_tiebreaks:
                self.add_error(PLACES[at], _("This tie-break does not apply to this format."))
            elif name and name in chosen[:at]:
                self.add_error(PLACES[at], _("This tie-break is already in the list."))

    def options(self) -> dict[str, Any]:
        """The options that the form gives. For a stored tournament, those that were changed.

        The boxes of other formats than the chosen one are out of sight, so they do not count.
        """
        given = self.changes() if self.tournament.pk else self.values()
        rules = self._as_chosen().rules
        options = {k: v for k, v in given.items() if k in OPTIONS and OPTIONS[k].suits(rules)}
        if self.cleaned_data.get("own_order"):
            places = (self.cleaned_data[place] for place in PLACES)
            return options | {"tiebreaks": [name for name in places if name]}
        return options | {"tiebreaks": list(self._as_chosen().usual_tiebreaks)}

    def is_meant(self, name: str) -> bool:
        """Whoever changes an option of a format means that format too."""
        if name == "format" and name in self.as_shown:
            its_own = (key for key in self.fields if key in OPTIONS and OPTIONS[key].by_format)
            if any(map(self.is_meant, its_own)):
                return True
        return super().is_meant(name)

    def in_words(self, name: str) -> str:
        # The labels of the formats hold markup.
        return self.tournament.get_format_display() if name == "format" else super().in_words(name)

    # What the template shows.

    def main_boxes(self) -> list[tuple[forms.BoundField, bool]]:
        """The boxes in plain sight, each with whether the chosen format may hide it."""
        can_hide = "format" in self.fields
        return [(box, can_hide and OPTIONS[box.name].by_format) for box in self._boxes(Part.MAIN)]

    def more_boxes(self) -> list[forms.BoundField]:
        return self._boxes(Part.MORE)

    def desk_boxes(self) -> list[forms.BoundField]:
        return self._boxes(Part.DESK)

    def tiebreak_boxes(self) -> list[forms.BoundField]:
        return [self[place] for place in PLACES if place in self.fields]

    def has_folded_errors(self) -> bool:
        folded = self.more_boxes() + self.desk_boxes() + self.tiebreak_boxes()
        return any(box.errors for box in folded)

    def usual_orders(self) -> Iterable[tuple[str, str]]:
        """Each usual order of tie-breaks in words, with the name of its part of the form."""
        return {
            usual_order_key(rules): ", ".join(str(TIEBREAK_NAMES[n]) for n in rules.usual_tiebreaks)
            for rules in map(format_named, self.formats)
        }.items()

    def meanings(self) -> list[tuple[object, object]]:
        return [(TIEBREAK_NAMES[name], TIEBREAK_MEANINGS[name]) for name in EVERY_TIEBREAK]

    def _boxes(self, part: Part) -> list[forms.BoundField]:
        offered = (option for name, option in OPTIONS.items() if name in self.fields)
        return [self[option.name] for option in offered if self._part_of(option) is part]

    def _part_of(self, option: Option) -> Part:
        """An option's part of the form. What defines this tournament comes into plain sight."""
        rules = self.tournament.rules
        if option.name in ("name", *rules.option_words):
            return Part.MAIN
        if option.name == "deals_per_match" and self.tournament.deals_per_match:
            return Part.MAIN
        if rules.own_form and option.part is Part.MAIN and not option.by_format:
            return Part.MORE
        return option.part

    # Making the boxes.

    def _formats_on_offer(self) -> list[str]:
        tournament = self.tournament
        if tournament.rules.own_form or not (tournament.is_open or "format" in self.as_shown):
            return [tournament.format]
        return [one for one in formats_for(tournament.kind) if not format_named(one).own_form]

    def _offers(self, option: Option) -> bool:
        """Whether an option applies, or could do so after a change to another box."""
        tournament = self.tournament
        if option.part is Part.APART:
            return False
        # A page opened before round 1 keeps its boxes, so that a change is refused and not dropped.
        if option.name in self.as_shown:
            return True
        if option.name == "format":
            return len(self.formats) > 1
        if not tournament.is_open:
            return option.applies_to(tournament) and not option.is_locked(tournament)
        suits_a_format = any(option.suits(format_named(name)) for name in self.formats)
        return suits_a_format and tournament.kind in option.scope.kinds

    def _add_box(self, option: Option, value: Any) -> None:
        label, help_text = option.words_for(self.tournament)
        stored = option.field
        common: dict[str, Any] = {"label": label, "help_text": help_text}
        box: forms.Field
        if option.name == "format":
            choices = [(str(name), _format_label(name)) for name in self.formats]
            box = forms.ChoiceField(choices=choices, widget=FormatButtons, **common)
        elif stored.choices:
            box = forms.ChoiceField(choices=stored.flatchoices, **common)
        elif isinstance(stored, models.BooleanField):
            box = forms.BooleanField(**common)
        elif isinstance(stored, models.IntegerField):
            errors = dict.fromkeys(("min_value", "max_value"), option.out_of_range())
            box = NumberField(
                min_value=option.least, max_value=option.most, error_messages=errors, **common
            )
        elif isinstance(stored, models.DateTimeField):
            zone = self.tournament.club.zone
            note = _("In the club's time zone, %(zone)s.") % {"zone": zone.key.replace("_", " ")}
            box = LocalTimeField(zone, label=label, help_text=f"{note} {help_text}".strip())
            value = box.prepare_value(value)
        elif isinstance(stored, models.DecimalField):
            box, value = AmountField(**common), as_typed(value)
        elif isinstance(stored, models.TextField):
            box = LinesField(max_length=option.most, widget=forms.Textarea({"rows": 4}), **common)
        else:
            box = forms.CharField(max_length=stored.max_length, **common)
        box.required = not (stored.blank or isinstance(stored, models.BooleanField))
        self.fields[option.name], self.initial[option.name] = box, value

    def _add_tiebreak_boxes(self) -> None:
        if not OPTIONS["tiebreaks"].applies_to(self.tournament):
            del self.fields["own_order"]
            return
        usual = list(self.tournament.usual_tiebreaks)
        chosen = self.tournament.tiebreaks if self.tournament.pk else usual
        self.initial.update(zip_longest(PLACES, chosen, fillvalue=""), own_order=chosen != usual)
        for number, place in enumerate(PLACES, 1):
            self.fields[place] = forms.ChoiceField(
                label=_("Tie-break %(number)d") % {"number": number},
                choices=[("", _("None")), *TIEBREAK_NAMES.items()],
                required=False,
            )

    def _with_omitted_boxes(self, data: QueryDict) -> QueryDict:
        """The data, in which an option that was not sent keeps its value, as in the API."""
        data = data.copy()
        for name in OPTIONS.keys() & self.fields.keys():
            key, value = self.add_prefix(name), self.initial[name]
            if self.fields[name].widget.value_omitted_from_data(data, self.files, key):
                data[key] = "" if value is None else str(value)
        return data

    def _as_chosen(self) -> Tournament:
        """An unsaved tournament with the options that say which tie-breaks apply."""
        names = ("format", "deals_per_match", "ranking")
        stored = {name: getattr(self.tournament, name) for name in names}
        return Tournament(**{name: self.cleaned_data.get(name, stored[name]) for name in names})


def _format_label(name: str) -> str:
    markup = "<span><b>{}</b> <small>{}</small></span>"
    return format_html(markup, FormatName(name).label, format_named(name).summary)


def usual_order_key(rules: Format) -> str:
    """The name of the part of the form that gives this format's usual tie-breaks."""
    return "usual-" + next(iter(rules.usual_tiebreaks), "none")
