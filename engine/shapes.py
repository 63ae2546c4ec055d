"""Checks on the shape of parsed JSON. Each returns its value, or raises `BadRecord`."""

import json
from collections.abc import Sequence
from typing import Any

from engine.cards import DECK, SIDES
from engine.errors import BadRecord


def refusal(value: object, place: str, expected: str) -> BadRecord:
    """The error for a value at `place` that is not what was expected."""
    kinds: dict[type, str] = {list: "a list", dict: "an object"}
    found = kinds.get(type(value)) or json.dumps(value, default=repr)[:40]
    return BadRecord(f"{place} must be {expected}, not {found}")


def fields(value: object, place: str, names: Sequence[str]) -> dict[str, Any]:
    """Check that `value` is an object with these fields. Later versions may add others."""
    if not isinstance(value, dict):
        raise refusal(value, place, "an object")
    for name in names:
        if name not in value:
            raise BadRecord(f'{place} has no "{name}"')
    return value


def items(value: object, place: str) -> list[Any]:
    if not isinstance(value, list):
        raise refusal(value, place, "a list")
    return value


def text(value: object, place: str) -> str:
    if not isinstance(value, str):
        raise refusal(value, place, "text")
    return value


def whole(value: object, place: str, least: int = 0) -> int:
    if type(value) is not int or value < least:
        raise refusal(value, place, f"a whole number from {least} up")
    return value


def one_of(value: object, place: str, choices: Sequence[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise refusal(value, place, f"one of {', '.join(choices)}")
    return value


def card(value: object, place: str) -> str:
    if not isinstance(value, str) or value not in DECK:
        raise refusal(value, place, 'a card such as "TH" or "AS"')
    return value


def score(value: object, place: str) -> dict[str, int]:
    sides = fields(value, place, SIDES)
    return {side: whole(sides[side], f"{place} of {side}") for side in SIDES}
