"""Feeds a player what one seat of a recorded match was told, and notes where it plays otherwise."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from engine.cards import SIDES
from engine.deal import Deal
from engine.dealing import bot_seed
from engine.errors import Forfeit
from engine.record import MatchRecord
from engine.referee import Player
from engine.runner import protocol
from engine.runner.program import Host, Program
from engine.runner.table import SeatReport, report_of, running
from engine.view import DealEnd, View


@dataclass(frozen=True)
class Difference:
    view: View
    recorded: str | None
    """None where the seat forfeited instead of playing."""
    answered: str


@dataclass
class Rerun:
    answers: int = 0
    differences: list[Difference] = field(default_factory=list)
    last_view: View | None = None
    """The last position that the bot was asked about, or None if it never got that far."""
    report: SeatReport = field(default_factory=SeatReport)


def told_to(record: MatchRecord, seat: str) -> Iterator[tuple[View | DealEnd, str | None]]:
    """Each `play` and `deal_end` that the seat was sent, with the card that it then played."""
    score = dict.fromkeys(SIDES, 0)
    for number, recorded in enumerate(record.deals, 1):
        deal = Deal(recorded.hands, recorded.dealer)
        for card in recorded.plays:
            if deal.turn == seat:
                yield deal.view(seat, number=number, victory_points=score), card
            deal.play(card)
        if deal.is_over:
            score = {side: score[side] + deal.victory_points[side] for side in SIDES}
            yield DealEnd(number, deal.tricks, deal.points, score), None
        elif record.forfeit and record.forfeit.seat == seat == deal.turn:
            yield deal.view(seat, number=number, victory_points=score), None


def lines_for(record: MatchRecord, seat: str, move_ms: int) -> Iterator[bytes]:
    """The seat's whole standard input, byte for byte."""
    start = protocol.start_message(seat, record.target, move_ms, _seed_of(record, seat))
    yield protocol.line_of(start)
    for told, _ in told_to(record, seat):
        if isinstance(told, View):
            yield protocol.play_line(told)
        else:
            yield protocol.line_of(told.to_json())
    if not (record.forfeit and record.forfeit.seat == seat):
        yield protocol.line_of(protocol.end_message(record.winner, record.victory_points))


def rerun(program: Program, host: Host, record: MatchRecord, seat: str) -> Rerun:
    """Run the program through the match. The recorded cards are played whatever it answers."""
    result = Rerun()
    has_failed = False
    with running({seat: program}, host) as players:
        try:
            _feed(players[seat], record, seat, result)
        except Forfeit:
            has_failed = True
    result.report = report_of(players[seat], has_failed)
    return result


def _feed(player: Player, record: MatchRecord, seat: str, result: Rerun) -> None:
    player.start(seat, record.target, _seed_of(record, seat))
    for told, recorded in told_to(record, seat):
        if isinstance(told, DealEnd):
            player.deal_end(told)
            continue
        result.last_view = told
        answered = player.choose(told)
        result.answers += 1
        if answered != recorded:
            result.differences.append(Difference(told, recorded, answered))
    player.end(record.winner, record.victory_points)


def _seed_of(record: MatchRecord, seat: str) -> int:
    return 0 if record.seed is None else bot_seed(record.seed, seat)
