"""`{% rating_chart player_or_team %}`, and the filters `gain` and `percent`."""

from typing import Any

from django import template
from django.utils.html import format_html
from django.utils.translation import gettext as _

from clubs.models import Player, Team
from ratings.queries.career import RECENT_MATCHES
from ratings.queries.chart import Point, draw
from ratings.queries.outings import changes_of

register = template.Library()


@register.inclusion_tag("ratings/chart.html")
def rating_chart(subject: Player | Team) -> dict[str, Any]:
    history = changes_of(subject, slice(RECENT_MATCHES))[::-1]
    if not history:
        return {}
    first = history[0]
    points = [Point(first.played_at, first.value - first.gain, first.deviation)]
    points += [Point(change.played_at, change.value, change.deviation) for change in history]
    return {
        # A chart scaled down to a phone would have unreadable labels.
        "charts": [("wide-only", draw(points, 720, 260)), ("narrow-only", draw(points, 320, 200))],
        "first": round(points[0].rating),
        "last": round(points[-1].rating),
        "count": len(history),
    }


@register.filter
def gain(points: float | None) -> str:
    if points is None:
        return ""
    if not (whole := round(points)):
        return "0"
    return format_html(
        '<span class="{}">{}{}</span>', *(("up", "+") if whole > 0 else ("down", "−")), abs(whole)
    )


@register.filter
def percent(chance: float) -> str:
    """A chance as a whole percentage from 1 to 99, since nothing here is certain."""
    # Translators: a percentage. French puts a no-break space before the sign.
    return _("%(number)d%%") % {"number": min(99, max(1, round(100 * chance)))}
