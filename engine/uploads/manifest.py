"""`bot.toml`: the command that starts a bot, and the one that builds it."""

import codecs
import re
import shlex
import tomllib
from typing import Any

from engine.problems import Problem, excerpt

NAME = "bot.toml"
MAX_SIZE = 16 * 1024


def as_utf8(text: bytes) -> bytes:
    """Undo what Windows editors and shells do to a text file."""
    if text.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return text.decode("utf-16", errors="replace").encode()
    return text.removeprefix(codecs.BOM_UTF8)


def read_run(manifest: bytes) -> tuple[str, ...]:
    """The `run` command, with a bare script given its interpreter."""
    run = _read_command(manifest, "run")
    if not _is_command(run):
        raise Problem("bad_run")
    if run[0].endswith((".js", ".mjs", ".cjs")):
        run = ["node", *run]
    elif run[0].endswith(".py"):
        run = ["python", *run]
    elif re.fullmatch(r"py|python[\d.]*", run[0]):
        run = ["python", *(run[2:] if run[1:2] == ["-u"] else run[1:])]
    elif run[0] == "nodejs":
        run[0] = "node"
    if run in (["python"], ["node"]):
        raise Problem("bad_run")
    return tuple(run)


def read_build(manifest: bytes) -> tuple[str, ...] | None:
    """The `build` command, if there is one. The site never reads it."""
    build = _read_command(manifest, "build")
    if build is None:
        return None
    if not _is_command(build):
        raise Problem("bad_build")
    return tuple(build)


def _read_command(manifest: bytes, key: str) -> Any:
    """The value of this key, with a string split into words as a shell would."""
    try:
        if len(manifest) > MAX_SIZE:
            raise ValueError(f"> {MAX_SIZE // 1024} KB")
        text = as_utf8(manifest).decode(errors="replace").replace("\r\n", "\n").replace("\r", "\n")
        command = tomllib.loads(text).get(key)
        return shlex.split(command) if isinstance(command, str) else command
    except (ValueError, RecursionError) as error:
        raise Problem("bad_manifest", {"error": excerpt(str(error))}) from None


def _is_command(words: object) -> bool:
    return isinstance(words, list) and words != [] and all(map(_is_word, words))


def _is_word(word: object) -> bool:
    return isinstance(word, str) and word != "" and "\0" not in word
