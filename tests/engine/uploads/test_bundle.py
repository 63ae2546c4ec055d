import stat
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.problems import Problem
from engine.uploads import local
from engine.uploads.bundle import Bundle
from tests.support.bots import MANIFEST, needs_runner, zipped

FILES = {"bot.toml": MANIFEST, "bot.py": "pass", "data/weights": "1"}
CLEAN = Bundle({name: text.encode() for name, text in FILES.items()}, ("python", "bot.py"))


def refusal(data, name="bot.zip"):
    with pytest.raises(Problem) as caught:
        Bundle.read(name, data).check_command()
    assert str(caught.value)
    return caught.value.code


def special(kind):
    entry = zipfile.ZipInfo("odd")
    entry.external_attr = (kind | 0o777) << 16
    return entry


@pytest.mark.parametrize("top", ["", "./", "my bot/", "a/b/", "mon équipe\\"])
def test_wrapping_folders_and_clutter_are_dropped(top):
    clutter = {"__MACOSX/x/._bot.py": "x", ".DS_Store": "x", f"{top}.DS_Store ".strip() + "/": ""}
    clutter |= {"._my bot": "x", f"{top}._bot.py": "x"}
    files = {top + name: text for name, text in FILES.items()}
    assert Bundle.read("Bot.ZIP", zipped(files | clutter)) == CLEAN


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("run", ['["python3.12", "bot.py"]', '"python bot.py"', "['bot.py']"])
def test_manifest_as_people_save_it(encoding, run):
    manifest = f"# é\r\nrun = {run}\r\n".encode(encoding)
    assert Bundle.read("x", zipped(FILES | {"bot.toml": manifest})).run == CLEAN.run


REFUSED = [
    *(({name: "x"}, "path_outside") for name in ("../x", "/x", "a/../../x", "..\\x", "C:\\x")),
    *(({name: "x"}, "bad_path") for name in ("x" * 300, "a/" * 30 + "x", "a\nb")),
    *(({special(kind): "x"}, "link") for kind in (stat.S_IFLNK, stat.S_IFIFO, stat.S_IFCHR)),
    ({"./bot.py": "x"}, "path_twice"),
    ({"data": "x"}, "path_twice"),
    ({str(n): "" for n in range(998)}, "too_many_files"),
    ({"bot.toml": "run = ["}, "bad_manifest"),
    ({"bot.toml": "run = " + "[" * 5000}, "bad_manifest"),
    *(({"bot.toml": f"run = {run}"}, "bad_run") for run in ("[]", "[1]", "3", '["python"]')),
    ({"bot.toml": 'run = ["python", "\\u0000"]'}, "bad_run"),
    ({"bot.toml": 'run = ["python", "main.py"]'}, "missing_file"),
    ({"bot.toml": 'run = ["./bot"]'}, "missing_file"),
    ({"bot.toml": 'run = ["/bin/sh", "bot.py"]'}, "no_runtime"),
    ({"bot.toml": 'run = ["./go.sh"]', "go.sh": "#!/bin/sh"}, "no_runtime"),
]


@pytest.mark.parametrize(("change", "code"), REFUSED)
def test_refused(change, code):
    assert refusal(zipped(FILES | change)) == code


def test_sizes():
    assert len(Bundle.read("x", zipped(FILES | {str(n): "" for n in range(997)})).files) == 1000
    assert refusal(b"#" * (10 * 2**20 + 1), "bot.py") == "too_large"
    assert refusal(zipped(FILES | {"big": bytes(50 * 2**20)})) == "too_large_unpacked"


def test_a_zip_that_understates_its_size_is_not_inflated():
    data = zipped(FILES | {"big": bytes(1_000_000)})
    assert refusal(data.replace((1_000_000).to_bytes(4, "little"), b"\1\0\0\0")) == "bad_zip"


def test_other_kinds_of_file():
    assert refusal(b" \n", "bot.py") == "empty"
    assert refusal(b"console.log(1)", "bot.js") == refusal(b"\x7fELF\0", "bot") == "unknown_kind"
    assert refusal(b"not a zip") == refusal(zipped(FILES, zipfile.ZIP_BZIP2)) == "bad_zip"
    assert refusal(zipped({"bot.py": "pass"})) == refusal(zipped({})) == "no_manifest"


VALID = zipped(FILES)


@settings(max_examples=500)
@given(st.lists(st.tuples(st.integers(0, len(VALID) - 1), st.binary(max_size=4)), max_size=4))
def test_a_damaged_zip_is_read_or_refused(damage):
    data = bytearray(VALID)
    for place, junk in damage:
        data[place : place + max(len(junk), 1)] = junk
    try:
        assert Bundle.read("bot.zip", bytes(data)).run
    except Problem as problem:
        assert str(problem).isprintable()


@needs_runner
@given(st.lists(st.text("ab./\\: é", min_size=1, max_size=6), max_size=4))
def test_whatever_is_accepted_unpacks_inside_its_folder(tmp_path_factory, names):
    try:
        bundle = Bundle.read("bot.zip", zipped(dict.fromkeys(names, "x") | FILES))
    except Problem:
        return
    outer = tmp_path_factory.mktemp("outer")
    bundle.unpack(outer / "bot")
    files = [path for path in outer.rglob("*") if path.is_file()]
    assert {path.relative_to(outer / "bot").as_posix() for path in files} == set(bundle.files)


def test_packing_a_folder_leaves_out_hidden_files_and_environments(tmp_path):
    extra = {".env": b"TOKEN", ".git/config": b"x", "env/pyvenv.cfg": b"", "__pycache__/a": b""}
    Bundle({**CLEAN.files, **extra}, CLEAN.run).unpack(tmp_path)
    assert Bundle.read(*local.pack(tmp_path)) == CLEAN


@pytest.mark.parametrize(
    ("first_line", "run"),
    [
        ("#!/usr/bin/env python3\r\n", ("python", "./bot", "fast")),
        ("\ufeff#!/opt/mine/bin/python3.11 -u\n", ("python", "./bot", "fast")),
        ("#!/usr/bin/env node\n", ("node", "./bot", "fast")),
        ("#!/bin/sh\nexec python3 other.py\n", ("./bot", "fast")),
    ],
)
def test_a_script_runs_with_the_interpreter_that_it_names(first_line, run):
    data = zipped({"bot.toml": 'run = ["./bot", "fast"]', "bot": first_line})
    assert Bundle.read("bot.zip", data).run == run
