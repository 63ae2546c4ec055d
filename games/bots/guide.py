"""The sections of `docs/bots.md` that the site shows to bot authors, as HTML."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import slugify
from markdown_it import MarkdownIt

# By their English headings. A translation holds these sections alone, in this order.
SHOWN = ("Five minutes", "Languages and files", "Protocol 1", "Limits and forfeits")


class Section(NamedTuple):
    anchor: str
    title: str
    html: SafeString


def guide_text(language: str) -> dict[str, str]:
    """The Markdown of each section that is shown, by its heading."""
    # A wheel carries the pages inside the package; a checkout has them beside it.
    package: Path = settings.PACKAGE_DIR
    docs = package / "docs" if (package / "docs").is_dir() else package.parent / "docs"
    translation = docs / language / "bots.md"
    page = translation if translation.is_file() else docs / "bots.md"
    _, *parts = re.split(r"^## (.*)\n", page.read_text(encoding="utf-8"), flags=re.MULTILINE)
    sections = dict(zip(parts[::2], parts[1::2], strict=True))
    return sections if page == translation else {title: sections[title] for title in SHOWN}


@cache
def guide_sections(language: str) -> list[Section]:
    sections = zip(SHOWN, guide_text(language).items(), strict=True)
    return [Section(slugify(name), title, _html(title, text)) for name, (title, text) in sections]


def _html(title: str, markdown: str) -> SafeString:
    # The rules have a page on the site. Any other page of the docs is named, and not linked.
    markdown = re.sub(r"\]\((\.\./)?rules\.md\)", f"]({reverse('rules')})", markdown)
    markdown = re.sub(r"\[([^]]+)\]\((?:\.\./)?(\w+\.md)[^)]*\)", r"\1 (`docs/\2`)", markdown)
    html: str = MarkdownIt("commonmark", {"html": False}).enable("table").render(markdown)
    scrolling = format_html('<div class="scroll" tabindex="0" role="group" aria-label="{}">', title)
    return mark_safe(
        html.replace("<table>", f"{scrolling}<table>").replace("</table>", "</table></div>")
    )
