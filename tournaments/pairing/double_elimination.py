"""A double elimination as a fixed plan of slots, and the places that its results give."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from enum import StrEnum

from tournaments.pairing.knockout import (
    LoserOf,
    Meeting,
    Slot,
    Source,
    Vacancy,
    WinnerOf,
    bracket,
    knockout_rounds,
)

Sources = tuple[Source, Source]


class Stage(StrEnum):
    WINNERS = "winners"
    LOSERS = "losers"
    GRAND_FINAL = "grand_final"


def double_elimination_rounds(size: int) -> int:
    """The rounds up to the grand final. A second grand final would add one."""
    return 2 * knockout_rounds(size)


def double_bracket(size: int, drawn: Mapping[str, Sources] | None = None) -> list[Slot]:
    """The slots for `size` entries, round by round, with the second grand final last.

    `drawn` gives, by key, the sources of slots that an organiser may have rearranged.
    """
    slots: list[Slot] = []

    def add_round(stage: Stage, number: int, meetings: Sequence[Sources]) -> list[Slot]:
        level = [Slot(stage, number, at, sources) for at, sources in enumerate(meetings, 1)]
        slots.extend(level)
        return level

    first_round = [slot.sources for slot in bracket(size) if slot.round == 1]
    winners = add_round(Stage.WINNERS, 1, first_round)
    survivors: list[Source] = [LoserOf(slot.key) for slot in winners]
    for number in range(2, knockout_rounds(size) + 1):
        winners = add_round(Stage.WINNERS, number, _neighbours(_winners_of(winners)))
        # The losers' bracket takes two rounds for each of the winners': its survivors first meet
        # each other, and then those who have just dropped.
        survivors = _winners_of(add_round(Stage.LOSERS, 2 * number - 2, _neighbours(survivors)))
        meetings = list(zip(_dropping(winners, number), survivors, strict=True))
        survivors = _winners_of(add_round(Stage.LOSERS, 2 * number - 1, meetings))

    last = double_elimination_rounds(size)
    (final,) = add_round(Stage.GRAND_FINAL, last, [(WinnerOf(winners[0].key), survivors[0])])
    add_round(Stage.GRAND_FINAL, last + 1, [(LoserOf(final.key), WinnerOf(final.key))])
    if drawn:
        slots = [replace(slot, sources=drawn.get(slot.key, slot.sources)) for slot in slots]
    return sorted(slots, key=lambda slot: slot.round)


def without_needless_final(meetings: Mapping[str, Meeting]) -> dict[str, Meeting]:
    """The meetings, with a second grand final only if the unbeaten side has lost the first."""
    *_, first, second = meetings.values()
    *_, winners_final = (m for m in meetings.values() if m.slot.stage == Stage.WINNERS)
    is_needed = isinstance(first.loser, int) and first.loser == winners_final.winner
    return {key: m for key, m in meetings.items() if is_needed or m is not second}


def places(seeded: Sequence[int], meetings: Mapping[str, Meeting]) -> dict[int, int]:
    """The best place that each entry can still reach. A double forfeit may leave one empty.

    Entries that go out in the same round of the losers' bracket share a place. Two that both
    forfeit in the winners' bracket are out, as if they had lost their next match too.
    """
    slots = [meeting.slot for meeting in meetings.values()]
    second_chance = {
        source.key: slot for slot in slots for source in slot.sources if isinstance(source, LoserOf)
    }
    # Each later slot of the losers' bracket puts one more entry out, and two reach the final.
    place_by_round: dict[int, int] = {}
    for later, slot in enumerate(slot for slot in reversed(slots) if slot.stage == Stage.LOSERS):
        place_by_round.setdefault(slot.round, 3 + later)

    place = dict.fromkeys(seeded, 1)
    for key, meeting in meetings.items():
        if key in second_chance and meeting.winner is not Vacancy.NOBODY:
            continue
        last = second_chance.get(key, meeting.slot)
        reached = place_by_round[last.round] if last.stage == Stage.LOSERS else 2
        for entry in meeting.beaten:
            place[entry] = min(reached, len(seeded))
    return place


def _dropping(winners: Sequence[Slot], number: int) -> list[Source]:
    """The losers of the winners' round `number`, placed as far as can be from those they beat.

    Round 1's losers stay in their part of the draw. Round 2's cross to the other half, round 3's
    to the other quarter of their half, round 4's do both, and so on: the bits of `number - 1`,
    lowest first, say which of the draw's halvings to cross.
    """
    crossing, width = 0, len(winners) // 2
    for bit in reversed(f"{number - 1:b}"):
        crossing += width * int(bit)
        width //= 2
    return [LoserOf(winners[index ^ crossing].key) for index in range(len(winners))]


def _winners_of(slots: Sequence[Slot]) -> list[Source]:
    return [WinnerOf(slot.key) for slot in slots]


def _neighbours(line: Sequence[Source]) -> list[Sources]:
    return list(zip(line[::2], line[1::2], strict=True))
