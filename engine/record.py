"""The match record, format 1.

Reading a record checks its shape. `engine.verify` checks that it follows the rules.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from engine import shapes
from engine.cards import SEATS, SIDES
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
        deal = shapes.fields(value, place, ("dealer", "hands", "plays", "points"))
        given = shapes.fields(deal["hands"], f"{place}: hands", SEATS)
        hands = {}
        for seat in SEATS:
            hand = shapes.items(given[seat], f"{place}: {seat}'s hand")
            hands[seat] = tuple(shapes.card(c, f"{place}: each of {seat}'s cards") for c in hand)
        plays = tuple(
            shapes.card(card, f"{place}, trick {index // 4 + 1}: each play")
            for index, card in enumerate(shapes.items(deal["plays"], f"{place}: plays"))
        )
        points = deal["points"]
        return cls(
            dealer=shapes.one_of(deal["dealer"], f"{place}: dealer", SEATS),
            hands=hands,
            plays=plays,
            points=None if points is None else shapes.score(points, f"{place}: points"),
            by_clock=tuple(
                shapes.whole(index, f"{place}: each of by_clock", least=0)
                for index in shapes.items(deal.get("by_clock", []), f"{place}: by_clock")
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
        forfeit = shapes.fields(value, "forfeit", ("seat", "reason"))
        return cls(
            shapes.one_of(forfeit["seat"], "forfeit: seat", SEATS),
            shapes.one_of(forfeit["reason"], "forfeit: reason", FORFEIT_REASONS),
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
        proof = shapes.fields(value, "fair_cards", ("hash", "secret", "labels"))
        secret = proof["secret"]
        return cls(
            shapes.text(proof["hash"], "fair_cards: hash"),
            None if secret is None else shapes.text(secret, "fair_cards: secret"),
            tuple(
                label if type(label) is int else shapes.text(label, "fair_cards: each label")
                for label in shapes.items(proof["labels"], "fair_cards: labels")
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
        version = shapes.fields(value, "the record", ("format",))["format"]
        if type(version) is not int or version != FORMAT:
            raise shapes.refusal(version, "format", f"{FORMAT}, the only one this version reads")
        names = ("target", "seats", "seed", "deals", "victory_points", "winner", "forfeit")
        record = shapes.fields(value, "the record", names)
        seats = shapes.fields(record["seats"], "seats", SEATS)
        seed, forfeit, proof = record["seed"], record["forfeit"], record.get("fair_cards")
        length = record.get("deals_per_match")
        if length is not None:
            length = shapes.whole(length, "deals_per_match", least=1)
        is_drawn = length is not None and record["winner"] is None
        return cls(
            target=shapes.whole(record["target"], "target", least=1),
            seats={seat: shapes.text(seats[seat], f"the name at {seat}") for seat in SEATS},
            seed=None if seed is None else shapes.text(seed, "seed"),
            deals=tuple(
                DealRecord.from_json(deal, f"deal {number}")
                for number, deal in enumerate(shapes.items(record["deals"], "deals"), 1)
            ),
            victory_points=shapes.score(record["victory_points"], "victory_points"),
            winner="" if is_drawn else shapes.one_of(record["winner"], "winner", SIDES),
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
