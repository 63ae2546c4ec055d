"""Bot protocol 1: the lines that a bot is sent, and the reading of its replies."""

import json
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from engine.problems import excerpt
from engine.runner.faults import Fault
from engine.scoring import Trick
from engine.view import View

VERSION = 1

_encode = json.JSONEncoder(check_circular=False).encode


def line_of(message: Mapping[str, Any]) -> bytes:
    return _encode(message).encode() + b"\n"


def play_line(view: View) -> bytes:
    """Encode the `play` message for a view.

    The earlier tricks are most of it, and stay the same for four moves, so their JSON is cached.
    """
    line = line_of(view._replace(tricks=()).to_json())
    return line.replace(b'"tricks": []', _tricks_field(view.tricks))


@lru_cache(maxsize=16)
def _tricks_field(tricks: tuple[Trick, ...]) -> bytes:
    return b'"tricks": ' + _encode([trick.to_json() for trick in tricks]).encode()


def start_message(seat: str, target: int, move_ms: int, seed: int) -> dict[str, Any]:
    return {
        "type": "start",
        "protocol": VERSION,
        "seat": seat,
        "target": target,
        "move_ms": move_ms,
        "seed": seed,
    }


def end_message(winner: str, victory_points: Mapping[str, int]) -> dict[str, Any]:
    return {"type": "end", "winner": winner, "victory_points": dict(victory_points)}


def quoted(line: bytes) -> dict[str, Any]:
    return {"line": excerpt(line[:1000].decode(errors="replace"))}


def read_ready(line: bytes) -> None:
    """Check a bot's reply to `start`. Raises `Fault` unless it says that it is ready."""
    if _read(line).get("ready") is not True:
        raise Fault("not_ready", quoted(line))


def read_card(line: bytes, legal: Sequence[str]) -> str:
    """The card in a bot's reply to `play`. Raises `Fault` unless it is a legal one."""
    reply = _read(line)
    card = reply.get("card")
    if not isinstance(card, str):
        raise Fault("not_a_card" if "card" in reply else "no_card", quoted(line))
    if card not in legal:
        raise Fault("illegal_card", {"card": excerpt(card, 20), "legal": " ".join(legal)})
    return card


def _read(line: bytes) -> dict[str, Any]:
    try:
        reply = json.loads(line.decode().removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        reply = None
    if not isinstance(reply, dict):
        raise Fault("not_json", quoted(line))
    return reply
