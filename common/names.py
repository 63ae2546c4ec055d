"""Names as people type them: how one is stored, when two are the same, and when they are close."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher

MAX_NAME_LENGTH = 100

# Persian names and emoji are spelled with these two, though they count as formatting.
_JOINERS = "\u200c\u200d"
_PLAIN_PUNCTUATION = str.maketrans("’‘ʼ`´‐‑‒–—", "'''''-----", _JOINERS)
# Letters that Unicode does not take apart into a base and an accent.
_PLAIN_LETTERS = str.maketrans(
    {"œ": "oe", "æ": "ae", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "ı": "i"}
)
_SPACED_PUNCTUATION = re.compile(r" ?([-']) ?")


def clean_name(text: str) -> str:
    """The name as it is stored: composed, single-spaced, and without invisible characters."""
    if not text.isprintable():
        text = "".join(filter(_is_kept, text))
    return " ".join(unicodedata.normalize("NFC", text).split()).strip(_JOINERS + " ")


def name_key(text: str) -> str:
    """Equal for names that differ only in case, spacing or Unicode form. Accents count.

    A key can be longer than its name: ß folds to ss.
    """
    plain = unicodedata.normalize("NFKC", clean_name(text).translate(_PLAIN_PUNCTUATION))
    folded = " ".join(unicodedata.normalize("NFKC", plain.casefold()).split())
    return _SPACED_PUNCTUATION.sub(r"\1", folded)


def search_key(text: str) -> str:
    """The words of a name without accents or punctuation, so that `helene` finds Hélène."""
    apart = unicodedata.normalize("NFKD", name_key(text)).translate(_PLAIN_LETTERS)
    letters = (c if c.isalnum() else " " for c in apart if not unicodedata.combining(c))
    return " ".join("".join(letters).split())


def initials(name: str) -> str:
    """`Jean-Noël Le Goff` gives `J.-N. L. G.`"""
    words = (
        "-".join(f"{first.upper()}." for part in word.split("-") for first in _first_letter(part))
        for word in clean_name(name).split()
    )
    return " ".join(filter(None, words)) or "?"


class NearNames:
    """Finds the known names that a typed one may have meant, without comparing it to them all.

    Two names are near when they differ by accents, punctuation or the order of their words, and
    by at most one slip of the keyboard.
    """

    def __init__(self, names: Iterable[str]) -> None:
        self._by_spelling: dict[str, set[str]] = defaultdict(set)
        for name in names:
            for spelling in _spellings(name):
                self._by_spelling[spelling].add(name)

    def near(self, name: str, limit: int = 3) -> list[str]:
        """Known names close to this one, closest first; never the same name."""
        found = {n for spelling in _spellings(name) for n in self._by_spelling.get(spelling, ())}
        key, plain = name_key(name), search_key(name)
        # "Player 1" and "Player 2" are one key press apart, and are not a slip.
        others = sorted(n for n in found if _digits(n) == _digits(name) and name_key(n) != key)
        others.sort(key=lambda other: -SequenceMatcher(None, plain, search_key(other)).ratio())
        return others[:limit]


def _spellings(name: str) -> Iterator[str]:
    """Names one slip apart become equal once each has lost the right letter, or none."""
    words = search_key(name).split()
    for joined in {"".join(words), "".join(sorted(words))} - {""}:
        yield joined
        if len(joined) >= 6:
            yield from (joined[:i] + joined[i + 1 :] for i, c in enumerate(joined) if c.isalpha())


def _digits(name: str) -> list[str]:
    return re.findall(r"\d", name)


def _first_letter(word: str) -> list[str]:
    return [c for c in word if c.isalnum()][:1]


def _is_kept(character: str) -> bool:
    invisible = unicodedata.category(character) in ("Cc", "Cf", "Cs")
    return character.isspace() or character in _JOINERS or not invisible
