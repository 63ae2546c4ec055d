"""The Python examples of the docs run, and print what their comments say."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent.parent
PAGES = ["README.md", "docs/engine.md", "docs/ratings.md"]


@pytest.mark.parametrize("page", PAGES)
def test_the_examples_run(page, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = (ROOT / page).read_text(encoding="utf-8")
    examples = re.findall(r"^```python\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
    assert examples
    for example in examples:
        exec(compile(example, page, "exec"), {"__name__": "example"})
        printed = capsys.readouterr().out.splitlines()
        assert printed
        for promised in re.findall(r"print\(.*\)  # prints (.*)", example):
            assert promised in printed
