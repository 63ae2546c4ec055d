"""The choice of a format. Each button tells the stylesheet which options go with it."""

from typing import Any

from django import forms
from django.utils.html import format_html
from django.utils.translation import gettext as _

from tournaments.formats.base import Format
from tournaments.formats.registry import FormatName, format_named, formats_for


def usual_order_key(rules: Format) -> str:
    """The name of the part of the form that gives this format's usual tie-breaks."""
    return "usual-" + next(iter(rules.usual_tiebreaks), "none")


def offered_by(rules: Format) -> str:
    """The names of the form's `data-option` parts that apply to this format."""
    return " ".join([*rules.options, usual_order_key(rules)])


class FormatButtons(forms.RadioSelect):
    def create_option(self, name: str, value: Any, *more: Any, **named: Any) -> dict[str, Any]:
        option = super().create_option(name, value, *more, **named)
        option["attrs"]["data-offers"] = offered_by(format_named(value))
        return option


class FormatField(forms.ChoiceField):
    def __init__(self, kind: str) -> None:
        markup = "<span><b>{}</b> <small>{}</small></span>"
        choices = [
            (str(name), format_html(markup, FormatName(name).label, format_named(name).summary))
            for name in formats_for(kind)
            # A contest has a form of its own.
            if not format_named(name).takes_submissions
        ]
        super().__init__(label=_("Format"), widget=FormatButtons, choices=choices)
