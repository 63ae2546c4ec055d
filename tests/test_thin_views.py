"""Pages and API views leave transactions and writes to the actions."""

import ast
import re
from pathlib import Path

from tests.test_layers import LAYERS

ROOT = Path(__file__).parents[1]
IS_VIEW = re.compile(r"(^|[/_])(pages|api)(/|\.py$)")
WRITES = {
    "atomic",
    "save",
    "delete",
    "create",
    "get_or_create",
    "update_or_create",
    "bulk_create",
    "bulk_update",
    "select_for_update",
}


def writes_in(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            # A dictionary's `update` is given a value, and a query set's only keywords.
            updates_rows = node.func.attr == "update" and not node.args
            if node.func.attr in WRITES or updates_rows:
                yield node.func.attr
        elif isinstance(node, ast.alias) and node.name == "transaction":
            yield node.name


def test_no_view_writes_or_opens_a_transaction():
    paths = [path.relative_to(ROOT) for app in LAYERS for path in (ROOT / app).rglob("*.py")]
    views = [path for path in paths if IS_VIEW.search(path.as_posix())]
    assert len(views) > 80
    found = {path: list(writes_in((ROOT / path).read_text(encoding="utf-8"))) for path in views}
    assert {path: writes for path, writes in found.items() if writes} == {}


def test_the_search_finds_a_write():
    source = "from django.db import transaction; row.save(); rows.update(a=1); facts.update(more)"
    assert sorted(writes_in(source)) == ["save", "transaction", "update"]
