"""Cards, seats, sides and a club's open tables on a page: `{% load cards %}`."""

from django import template
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from games.cards import SEAT_NAMES, SIDE_NAMES, SUIT_SIGNS, card_name, rank_sign
from games.online.state import open_tables

register = template.Library()

MARKS = {"led": _("led"), "won": _("won the trick"), "kept": _("kept by the winners")}


@register.simple_tag
def card(code: str, marks: str = "") -> str:
    """The same markup as `js/table.js` makes. It needs `css/cards.css`."""
    return format_html(
        '<span class="pc suit-{} {}" role="img" aria-label="{}"><b>{}</b><i>{}</i></span>',
        code[1],
        marks,
        ", ".join([card_name(code), *(str(MARKS[mark]) for mark in marks.split())]),
        rank_sign(code[0]),
        SUIT_SIGNS[code[1]],
    )


@register.filter
def seat_name(seat: str) -> str:
    return str(SEAT_NAMES[seat])


@register.filter
def side_name(side: str) -> str:
    return str(SIDE_NAMES[side])


register.simple_tag(open_tables)
