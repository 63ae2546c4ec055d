"""The match record, format 1: its fields, its JSON, and files of records.

Reading a record checks its shape. `engine.verify` checks that it follows the rules.
"""

import codecs
import io
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from engine.cards import DECK, SEATS, SIDES
from engine.deal import Deal
from engine.errors import FORFEIT_REASONS, BadRecord

FORMAT = 1


@dataclass(frozen=True)
class DealRecord:
    """One deal of a record. `points` is None for the deal that a forfeit cut short.

    `by_clock` has the places in `plays` of the cards that were played for someone out of time.
    """

    dealer: str
    hands: Mapping[str, tuple[str, ...]]
    plays: tuple[str, ...]
    points: Mapping[str, int] | None
    by_clock: tuple[int, ...] = ()

    @classmethod
    def of(cls, deal: Deal, by_clock: tuple[int, ...] = ()) -> Self:
        points = deal.points if deal.is_over else None
        return cls(deal.dealer, deal.hands, deal.plays, points, by_clock)

    def replay(self) -> Deal:
        """The deal after its last recorded card."""
        deal = Deal(self.hands, self.dealer)
        for card in self.plays:
            deal.play(card)
        return deal

    def to_json(self) -> dict[str, Any]:
        return {
            "dealer": self.dealer,
            "hands": {seat: list(self.hands[seat]) for seat in SEATS},
            "plays": list(self.plays),
            "points": None if self.points is None else dict(self.points),
            **({"by_clock": list(self.by_clock)} if self.by_clock else {}),
        }

    @classmethod
    def from_json(cls, value: object, place: str = "the deal") -> Self:
        deal = _object(value, place, ("dealer", "hands", "plays", "points"))
        given = _object(deal["hands"], f"{place}: hands", SEATS)
        hands = {}
        for seat in SEATS:
            hand = _list(given[seat], f"{place}: {seat}'s hand")
            hands[seat] = tuple(_card(c, f"{place}: each of {seat}'s cards") for c in hand)
        plays = tuple(
            _card(play, f"{place}, trick {index // 4 + 1}: each play")
            for index, play in enumerate(_list(deal["plays"], f"{place}: plays"))
        )
        points = deal["points"]
        return cls(
            dealer=_one_of(deal["dealer"], f"{place}: dealer", SEATS),
            hands=hands,
            plays=plays,
            points=None if points is None else _score(points, f"{place}: points"),
            by_clock=tuple(
                _whole(index, f"{place}: each of by_clock")
                for index in _list(deal.get("by_clock", []), f"{place}: by_clock")
            ),
        )


@dataclass(frozen=True)
class ForfeitRecord:
    """Who forfeited a match, and why.

    `detail` may quote a bot's output, so it is for the bot's author and stays out of the JSON.
    """

    seat: str
    reason: str
    detail: str = field(default="", compare=False)

    def to_json(self) -> dict[str, Any]:
        return {"seat": self.seat, "reason": self.reason}

    @classmethod
    def from_json(cls, value: object) -> Self:
        forfeit = _object(value, "forfeit", ("seat", "reason"))
        return cls(
            _one_of(forfeit["seat"], "forfeit: seat", SEATS),
            _one_of(forfeit["reason"], "forfeit: reason", FORFEIT_REASONS),
        )


@dataclass(frozen=True)
class FairCards:
    """Ties a match's seed to a tournament's secret, whose hash was published before play."""

    hash: str
    secret: str | None
    labels: tuple[str | int, ...]

    def to_json(self) -> dict[str, Any]:
        return {"hash": self.hash, "secret": self.secret, "labels": list(self.labels)}

    @classmethod
    def from_json(cls, value: object) -> Self:
        proof = _object(value, "fair_cards", ("hash", "secret", "labels"))
        secret = proof["secret"]
        return cls(
            _text(proof["hash"], "fair_cards: hash"),
            None if secret is None else _text(secret, "fair_cards: secret"),
            tuple(
                label if type(label) is int else _text(label, "fair_cards: each label")
                for label in _list(proof["labels"], "fair_cards: labels")
            ),
        )


@dataclass(frozen=True)
class MatchRecord:
    """A whole match, card by card, as it is stored and exchanged.

    With `fixed_deals`, points decide it and the target plays no part. A draw has no `winner`.
    """

    target: int
    seats: Mapping[str, str]
    seed: str | None
    deals: tuple[DealRecord, ...]
    victory_points: Mapping[str, int]
    winner: str
    forfeit: ForfeitRecord | None = None
    fair_cards: FairCards | None = None
    fixed_deals: int | None = None

    @property
    def points(self) -> dict[str, int]:
        """Each side's points over the finished deals."""
        return {side: sum(d.points[side] for d in self.deals if d.points) for side in SIDES}

    def to_json(self) -> dict[str, Any]:
        record = {
            "format": FORMAT,
            "target": self.target,
            "seats": dict(self.seats),
            "seed": self.seed,
            "deals": [deal.to_json() for deal in self.deals],
            "victory_points": dict(self.victory_points),
            "winner": self.winner or None,
            "forfeit": self.forfeit.to_json() if self.forfeit else None,
        }
        if self.fixed_deals:
            record["deals_per_match"] = self.fixed_deals
        if self.fair_cards:
            record["fair_cards"] = self.fair_cards.to_json()
        return record

    def to_line(self) -> str:
        """One line of a records file, without its line end."""
        return json.dumps(self.to_json())

    @classmethod
    def from_json(cls, value: object) -> Self:
        version = _object(value, "the record", ("format",))["format"]
        if type(version) is not int or version != FORMAT:
            raise _refusal(version, "format", f"{FORMAT}, the only one this version reads")
        names = ("target", "seats", "seed", "deals", "victory_points", "winner", "forfeit")
        record = _object(value, "the record", names)
        seats = _object(record["seats"], "seats", SEATS)
        seed, forfeit, proof = record["seed"], record["forfeit"], record.get("fair_cards")
        length = record.get("deals_per_match")
        if length is not None:
            length = _whole(length, "deals_per_match", least=1)
        is_drawn = length is not None and record["winner"] is None
        return cls(
            target=_whole(record["target"], "target", least=1),
            seats={seat: _text(seats[seat], f"the name at {seat}") for seat in SEATS},
            seed=None if seed is None else _text(seed, "seed"),
            deals=tuple(
                DealRecord.from_json(deal, f"deal {number}")
                for number, deal in enumerate(_list(record["deals"], "deals"), 1)
            ),
            victory_points=_score(record["victory_points"], "victory_points"),
            winner="" if is_drawn else _one_of(record["winner"], "winner", SIDES),
            forfeit=None if forfeit is None else ForfeitRecord.from_json(forfeit),
            fair_cards=None if proof is None else FairCards.from_json(proof),
            fixed_deals=length,
        )

    @classmethod
    def from_line(cls, line: str) -> Self:
        try:
            value = json.loads(line)
        except json.JSONDecodeError as error:
            row = f"line {error.lineno}, " if error.lineno > 1 else ""
            raise BadRecord(f"not JSON at {row}column {error.colno} ({error.msg})") from None
        except (RecursionError, ValueError):
            raise BadRecord("the JSON is nested too deeply or holds too long a number") from None
        return cls.from_json(value)


class RecordText(NamedTuple):
    """One record of a file, not yet parsed."""

    number: int
    line: int
    text: str

    @property
    def place(self) -> str:
        same = self.line == self.number
        return f"match {self.number}" if same else f"match {self.number} (line {self.line})"

    def parse(self) -> MatchRecord:
        return MatchRecord.from_line(self.text)


def record_texts(file: io.BufferedReader) -> Iterator[RecordText]:
    """The records, one per line; or a single one spread over many lines, as a browser saves it."""
    # Windows PowerShell's `>` writes UTF-16.
    is_utf16 = file.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    lines = io.TextIOWrapper(file, encoding="utf-16" if is_utf16 else "utf-8-sig")
    number = 0
    try:
        for line, text in enumerate(lines, 1):
            # Files that were joined end to end keep the byte order mark of each.
            text = text.lstrip("\ufeff").rstrip()
            if text:
                number += 1
                is_spread = number == 1 and text.strip() == "{"
                yield RecordText(number, line, f"{text}\n{lines.read()}" if is_spread else text)
    except UnicodeError:
        raise BadRecord("it is not text in UTF-8 or UTF-16") from None
    if not number:
        raise BadRecord("it holds no match record")


# Each reader below returns `value` if it has the right shape, and otherwise names its `place`.


def _refusal(value: object, place: str, expected: str) -> BadRecord:
    kinds: dict[type, str] = {list: "a list", dict: "an object"}
    found = kinds.get(type(value)) or json.dumps(value, default=repr)[:40]
    return BadRecord(f"{place} must be {expected}, not {found}")


def _object(value: object, place: str, names: Sequence[str]) -> dict[str, Any]:
    """An object with these fields. Later versions may add others."""
    if not isinstance(value, dict):
        raise _refusal(value, place, "an object")
    for name in names:
        if name not in value:
            raise BadRecord(f'{place} has no "{name}"')
    return value


def _list(value: object, place: str) -> list[Any]:
    if not isinstance(value, list):
        raise _refusal(value, place, "a list")
    return value


def _text(value: object, place: str) -> str:
    if not isinstance(value, str):
        raise _refusal(value, place, "text")
    return value


def _whole(value: object, place: str, least: int = 0) -> int:
    if type(value) is not int or value < least:
        raise _refusal(value, place, f"a whole number from {least} up")
    return value


def _one_of(value: object, place: str, choices: Sequence[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise _refusal(value, place, f"one of {', '.join(choices)}")
    return value


def _card(value: object, place: str) -> str:
    if not isinstance(value, str) or value not in DECK:
        raise _refusal(value, place, 'a card such as "TH" or "AS"')
    return value


def _score(value: object, place: str) -> dict[str, int]:
    sides = _object(value, place, SIDES)
    return {side: _whole(sides[side], f"{place} of {side}") for side in SIDES}
