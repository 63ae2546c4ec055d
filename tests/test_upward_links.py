"""An app links to a page of a higher app only where `sixtyfive/upward_links.py` says so."""

import ast
import re
from importlib import import_module
from pathlib import Path

from sixtyfive.upward_links import UPWARD_LINKS
from sixtyfive.urls import AREAS
from tests.test_layers import LAYERS

ROOT = Path(__file__).parents[1]
ORDER = ["common", *LAYERS]
REVERSERS = {"reverse", "reverse_lazy", "redirect", "resolve_url"}
OWNERS = {
    pattern.name: area.partition(".")[0]
    for area in AREAS
    for pattern in (*import_module(area).pages, *import_module(area).api)
    if hasattr(pattern, "name")
}


def names_in_code(source):
    for call in ast.walk(ast.parse(source)):
        if isinstance(call, ast.Call) and getattr(call.func, "id", "") in REVERSERS and call.args:
            yield from (n.value for n in ast.walk(call.args[0]) if isinstance(n, ast.Constant))


def names_in_template(source):
    return re.findall(r"""{%\s*(?:url|nav_link)\s+["']([\w-]+)["']""", source)


def upward_links_of(app):
    names = set()
    for path in (ROOT / app).rglob("*.py"):
        names.update(names_in_code(path.read_text(encoding="utf-8")))
    for path in (ROOT / "templates" / app).rglob("*.html"):
        names.update(names_in_template(path.read_text(encoding="utf-8")))
    return {name for name in names if ORDER.index(OWNERS.get(name, app)) > ORDER.index(app)}


def test_every_link_to_a_higher_app_is_declared_and_every_declared_one_is_used():
    found = {app: links for app in ORDER if (links := upward_links_of(app))}
    assert found == UPWARD_LINKS, "Update sixtyfive/upward_links.py"


def test_the_search_finds_each_way_of_naming_an_address():
    code = 'redirect("a" if x else "b", pk); reverse("c", args=["no"]); print("no")'
    assert set(names_in_code(code)) == {"a", "b", "c"}
    assert names_in_template("""{% url 'a' 1 %} {% nav_link "b" x %}""") == ["a", "b"]
