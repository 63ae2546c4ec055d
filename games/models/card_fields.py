"""Fields that store cards at one letter each, and give back ordinary lists of cards.

They are JSON fields, so that a value that was stored as a plain list still reads the same.
"""

from string import ascii_letters
from typing import Any

from django.db import models

from engine.cards import DECK

_LETTER = dict(zip(DECK, ascii_letters, strict=False))
_CARD = {letter: card for card, letter in _LETTER.items()}


def _pack(cards: list[str]) -> str:
    return "".join(map(_LETTER.__getitem__, cards))


def _unpack(letters: str) -> list[str]:
    return list(map(_CARD.__getitem__, letters))


class CardsField(models.JSONField):
    """A list of cards: `["3C", "4C"]` is stored as `"ab"`."""

    def get_prep_value(self, value: Any) -> Any:
        return _pack(list(value)) if isinstance(value, list | tuple) else value

    def from_db_value(self, value: Any, expression: Any, connection: Any) -> Any:
        stored = super().from_db_value(value, expression, connection)
        return _unpack(stored) if isinstance(stored, str) else stored


class HandsField(models.JSONField):
    """Cards by seat: `{"N": ["3C", "4C"], "E": ["5C"]}` is stored as `"Nab Ec"`."""

    def get_prep_value(self, value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        return " ".join(seat + _pack(cards) for seat, cards in value.items())

    def from_db_value(self, value: Any, expression: Any, connection: Any) -> Any:
        stored = super().from_db_value(value, expression, connection)
        if not isinstance(stored, str):
            return stored
        return {hand[0]: _unpack(hand[1:]) for hand in stored.split()}
