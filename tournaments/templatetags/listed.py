"""The rows of a list of tournaments, each rendered once for as long as it stays the same."""

from collections.abc import Iterable
from functools import partial

from django import template
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import get_language

from clubs.models import Club, Membership
from common.built_once import BuiltOnce
from tournaments.placings import Listed

register = template.Library()

_rows: BuiltOnce[str] = BuiltOnce(2 * 2**20, lambda row: len(row) + 1000)


@register.simple_tag
def listed_rows(listed: Iterable[Listed], club: Club | str, role: str | None) -> str:
    """`club` and `role` are empty except on a club's own page."""
    page = {"in_club": bool(club), "organises": role == Membership.Role.ORGANISER}
    seen_as, rows = (*page.values(), get_language()), []
    for one in listed:
        context = page | {"one": one, "tournament": one.tournament}
        build = partial(render_to_string, "tournaments/display/parts/listed.html", context)
        rows.append(_rows.get((one.stamp, seen_as), (), build)[1])
    return SafeString("".join(rows))
