"""Scores as they are written: one to a cell, both in one, or set by set."""

import re

from common.spreadsheets import SpreadsheetError, gettext_noop

# Three digits after the mark could as well be thousands.
SCORE = re.compile(r"\d{1,9}([.,]\d{1,2})?")

_BOTH = re.compile(r"(\d{1,9}(?:[.,]\d{1,2})?)\s*(?:[-‐‑–—−:/]|à|a|to)\s*(\d{1,9}(?:[.,]\d{1,2})?)")
_SET = r"(\d{1,2})[-–/](\d{1,2})(?:\(\d+\))?"
_SETS = re.compile(rf"{_SET}(?:[ ,;]+{_SET}){{1,6}}")


class NotPlayed(SpreadsheetError):
    """A row has no score, or no winner."""


def read_score(text: str) -> float:
    if not text:
        raise NotPlayed(gettext_noop("A score is missing."))
    if not SCORE.fullmatch(text):
        message = gettext_noop("“%(text)s” is not a score. Write a number, 0 or more.")
        raise SpreadsheetError(message, text=text[:40])
    return float(text.replace(",", "."))


def read_both_scores(text: str) -> tuple[float, float]:
    """The two scores of `5-2`. A match written set by set, `6-4 3-6 7-5`, scores the sets won."""
    if not text:
        raise NotPlayed(gettext_noop("A score is missing."))
    if both := _BOTH.fullmatch(text):
        return read_score(both[1]), read_score(both[2])
    if _SETS.fullmatch(text):
        sets = [(int(a), int(b)) for a, b in re.findall(_SET, text)]
        return float(sum(a > b for a, b in sets)), float(sum(b > a for a, b in sets))
    message = gettext_noop("“%(text)s” is not a score. Write it like 5-2.")
    raise SpreadsheetError(message, text=text[:40])


def is_both_scores(text: str) -> bool:
    return bool(_BOTH.fullmatch(text) or _SETS.fullmatch(text))
