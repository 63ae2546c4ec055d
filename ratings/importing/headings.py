"""What a column of a file of results can hold, and what its heading means in either language."""

import re
from enum import IntEnum
from typing import NamedTuple

from common.names import search_key
from common.spreadsheets.layout import header_key
from common.spreadsheets.rows import gettext_noop

# Each role, and its label on the page.
ROLES = {
    "date": gettext_noop("Date"),
    "a1": gettext_noop("Side A: player 1"),
    "a2": gettext_noop("Side A: player 2"),
    "b1": gettext_noop("Side B: player 1"),
    "b2": gettext_noop("Side B: player 2"),
    "a": gettext_noop("Side A: both players"),
    "b": gettext_noop("Side B: both players"),
    "score_a": gettext_noop("Score of side A"),
    "score_b": gettext_noop("Score of side B"),
    "score": gettext_noop("Both scores, side A first"),
    "winner": gettext_noop("Winner"),
    "deals": gettext_noop("Points of each deal"),
}
# The order in which a file without a header is read.
USUAL_ORDER = ("date", "a1", "a2", "b1", "b2", "score_a", "score_b")


class Trust(IntEnum):
    """Of two headings for one role, the more trusted is read."""

    # "Event date", which holds a word that we do not know.
    PARTLY_READ = 0
    # "Score A" beside "Victory points A"; "Timestamp" beside "Date".
    USUAL = 1
    VICTORY_POINTS = 2
    EXACT = 3


class Heading(NamedTuple):
    role: str
    trust: Trust = Trust.USUAL
    # It calls its side the winners (side a) or the losers (side b).
    by_outcome: bool = False


_EXACT = {header_key(role): role for role in (*USUAL_ORDER, "deals")} | {
    "donnes": "deals",
    **{f"{word}{seat}": seat for word in ("player", "joueur") for seat in USUAL_ORDER[1:5]},
    **{f"{side}score": f"score_{side}" for side in "ab"},
    **{f"points{side}": f"score_{side}" for side in "ab"},
}

_COMPASS = {"a1": "north nord", "a2": "south sud", "b1": "east est", "b2": "west ouest"}

_WORDS = {
    "date": "date day played jour timestamp horodateur datetime when",
    "a": "a ns home domicile red rouge",
    "b": "b ew eo away visitor exterieur visiteur blue bleu",
    "won": "w winner winning gagnant gagnante vainqueur",
    "lost": "l loser losing perdant perdante vaincu",
    "team": "team t equipe side camp pair paire",
    "player": "player p joueur j name nom",
    "score": "score result resultat points pts goals buts sets games",
    "victory": "vp pv",
    "1": "1 one defense defence defender defenseur",
    "2": "2 two offense offence attack attacker attaque attaquant partner partenaire",
    "": "s of the de du des d la le at on match final",
}

_MEANINGS = {word: meaning for meaning, words in _WORDS.items() for word in words.split()}

_PHRASES = {
    "victory points|points de victoire": "vp",
    "north south|nord sud": "ns",
    "east west|est ouest": "ew",
    r"\bl (?=equipe)": "",
}


def read_heading(text: str) -> Heading | None:
    """The meaning of `Team 1 player 2`, `Score perdants` or `North`; `None` for `Court`."""
    key = header_key(text)
    if key in _EXACT:
        return Heading(_EXACT[key], Trust.EXACT)
    if seat := next((seat for seat, words in _COMPASS.items() if key in words.split()), None):
        return Heading(seat)
    meanings = _meanings(text)
    if "date" in meanings:
        return Heading("date", Trust.USUAL if {*meanings} == {"date"} else Trust.PARTLY_READ)
    if "?" in meanings:
        return None
    sides = [meaning for meaning in meanings if meaning in ("a", "b", "won", "lost")]
    numbers = [meaning for meaning in meanings if meaning in "12"]
    is_score = bool({"score", "victory"} & {*meanings})
    # In "Team 2 player 1" and "Score 2", a number stands for the side.
    if not sides and numbers and ("team" in meanings or is_score):
        after = meanings[meanings.index("team") :] if "team" in meanings else meanings
        number = next((meaning for meaning in after if meaning in "12"), numbers[0])
        numbers.remove(number)
        sides = ["a" if number == "1" else "b"]
    trust = Trust.VICTORY_POINTS if "victory" in meanings else Trust.USUAL
    if not sides:
        return Heading("score", trust) if is_score else None
    if len(sides) > 1 or len(numbers) > (0 if is_score else 1):
        return None
    side = "a" if sides[0] in ("a", "won") else "b"
    role = f"score_{side}" if is_score else side + "".join(numbers)
    return Heading(role, trust, by_outcome=sides[0] in ("won", "lost"))


def _meanings(text: str) -> list[str]:
    """What each word means, in order, with `?` for one that is unknown."""
    plain = search_key(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text[:100]))
    for phrase, word in _PHRASES.items():
        plain = re.sub(phrase, word, plain)
    words = re.findall(r"\d+|[^\W\d]+", plain)
    singular = (w.removesuffix("s") if w[3:] and w not in _MEANINGS else w for w in words)
    return [meaning for word in singular if (meaning := _MEANINGS.get(word, "?"))]
