"""Runs a match between four players, and writes its record."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Protocol

from engine.cards import SEATS, other_side, side_of
from engine.dealing import bot_seed
from engine.errors import Forfeit, IllegalCard
from engine.match import Match
from engine.record import DealRecord, ForfeitRecord, MatchRecord
from engine.scoring import DEFAULT_TARGET
from engine.view import DealEnd, View


class Player(Protocol):
    """Holds one seat for one match. Any method may raise `Forfeit`."""

    def start(self, seat: str, target: int, seed: int) -> None:
        """Take a seat for a new match.

        `seed` is for the player's own randomness, and reveals nothing of the cards.
        """

    def choose(self, view: View) -> str:
        """Return the card to play, one of `view.legal`."""

    def deal_end(self, summary: DealEnd) -> None: ...

    def end(self, winner: str, victory_points: Mapping[str, int]) -> None:
        """Learn the result. It is called on every player that was started, also after a forfeit."""


class Strategy:
    """A base for players that only need `choose`."""

    def start(self, seat: str, target: int, seed: int) -> None:
        pass

    def choose(self, view: View) -> str:
        raise NotImplementedError

    def deal_end(self, summary: DealEnd) -> None:
        pass

    def end(self, winner: str, victory_points: Mapping[str, int]) -> None:
        pass


def play_match(
    players: Mapping[str, Player],
    seed: str,
    target: int = DEFAULT_TARGET,
    names: Mapping[str, str] | None = None,
) -> MatchRecord:
    """Play a whole match. `players` and `names` are by seat.

    A `Forfeit` or an illegal card loses the match for that side. Any other error passes through:
    it is our failure and not a result.
    """
    match = Match(seed, target)
    started = []
    forfeit = None
    try:
        for seat in SEATS:
            players[seat].start(seat, target, bot_seed(seed, seat))
            started.append(players[seat])
        while not match.is_over:
            _play_deal(match, players)
    except Forfeit as fault:
        forfeit = ForfeitRecord(fault.seat, fault.reason, fault.detail)
    winner = other_side(side_of(forfeit.seat)) if forfeit else match.winner
    assert winner is not None
    for player in started:
        with suppress(Forfeit):
            player.end(winner, match.victory_points)
    return MatchRecord(
        target=target,
        seats={seat: names[seat] if names else type(players[seat]).__name__ for seat in SEATS},
        seed=seed,
        deals=tuple(DealRecord.of(deal) for deal in match.deals),
        victory_points=match.victory_points,
        winner=winner,
        forfeit=forfeit,
    )


def _play_deal(match: Match, players: Mapping[str, Player]) -> None:
    deal, number = match.deal, len(match.deals)
    while not deal.is_over:
        seat = deal.turn
        card = players[seat].choose(match.view(seat))
        try:
            match.play(card)
        except IllegalCard as error:
            raise Forfeit(seat, "illegal_card", str(error)) from None
    for seat in SEATS:
        try:
            players[seat].deal_end(DealEnd(number, deal.tricks, deal.points, match.victory_points))
        except Forfeit:
            # A forfeit after the last card does not change who won.
            if not match.is_over:
                raise
