"""A match record on the site's card table, as one HTML file that needs no site."""

import base64
import mimetypes
import posixpath
import re
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles import finders
from django.template.loader import render_to_string

from engine import SIDES, MatchRecord
from engine.house.expert import is_reduced
from engine.review import review_deal
from games.card_table.replay import record_context, verdicts_context
from games.models import Review


def replay_file(record: MatchRecord, with_review: bool) -> str:
    """The page, with its styles and scripts inside it. A review takes a few seconds."""
    lineups = {side: dict.fromkeys(record.seats[seat] for seat in side) for side in SIDES}
    sides = {side: " & ".join(names) for side, names in lineups.items()}
    context = {"record": record, "sides": sides, **record_context(record)}
    if with_review:
        deals = [review_deal(record, number + 1) for number in range(len(record.deals))]
        review = Review(status=Review.Status.FINISHED, deals=deals, reduced=is_reduced())
        context |= verdicts_context(review, record.seats)
    head, end, body = render_to_string("games/replay_file.html", context).partition("</head>")
    return _with_files_inside(head) + end + body


def _with_files_inside(head: str) -> str:
    static = re.escape(settings.STATIC_URL) + r'([^"?]+)[^"]*'

    def replace(tag: re.Match[str]) -> str:
        name = tag[1]
        if name.endswith(".css"):
            return f"<style>{_source(name)}</style>"
        if name.endswith("replay.js"):
            return f'<script type="module">{_source(name)}</script>'
        # The other scripts keep a page in step with its site.
        return "" if name.endswith(".js") else re.sub(static, _data_url(name), tag[0])

    return re.sub(rf'<(?:link|script)\b[^>]*"{static}"[^>]*>(?:</script>)?', replace, head)


def _source(name: str) -> str:
    """A static text file, in which each file that it imports or shows has become a data URL."""

    def replace(found: re.Match[str]) -> str:
        other = posixpath.normpath(posixpath.join(posixpath.dirname(name), found[2]))
        return f'{found[1]}"{_data_url(other)}"'

    text = Path(str(finders.find(name))).read_text(encoding="utf-8")
    return re.sub(r'(from |import |url\()"(\.{1,2}/[^"]+)"', replace, text)


def _data_url(name: str) -> str:
    kind = "text/javascript" if name.endswith(".js") else mimetypes.guess_type(name)[0]
    return f"data:{kind};base64,{base64.b64encode(_source(name).encode()).decode()}"
