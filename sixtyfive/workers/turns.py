"""Whose work a worker does next, so that no club or author can hold up another."""

import threading
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from clubs.mail.queue import due_mail, send_next_mail
from games.bots import queue, shares, trials
from games.replay import actions
from tournaments.contests.actions import check_and_follow
from tournaments.rounds.bot_matches import play_next_match

# Quick rows are done several to a turn, since choosing a turn costs as much as one of them.
TURN_SECONDS = 0.2
# An account with this many shares in hand gets no spare, however many clubs it opens.
MOST_SHARES_IN_HAND = 2
_REMEMBERED_SECONDS = 3600


@dataclass(frozen=True)
class Turn:
    """A share with work waiting. `do_one` does one row of it, and says whether it found any."""

    share: str
    do_one: Callable[[], bool]


def waiting_turns() -> list[Turn]:
    """The turns that have work waiting.

    Those that somebody is watching come first, which decides between equals.
    """
    authors = trials.due_trials().order_by("due_at").values_list("version__bot__owner", flat=True)
    turns = [
        Turn(shares.of_uploads(author), partial(check_and_follow, author))
        for author in dict.fromkeys(authors)
    ]
    if actions.due_reviews().exists():
        turns.append(Turn(shares.REVIEWS, actions.review_next_deal))
    if due_mail().exists():
        turns.append(Turn(shares.MAIL, send_next_mail))
    return turns + [Turn(share, partial(play_next_match, share)) for share in queue.due_shares()]


def in_hand() -> Counter[str]:
    """For each share, how many of its rows are being worked on, on any machine."""
    counts = Counter(queue.running().values_list("share", flat=True))
    authors = trials.running_trials().values_list("version__bot__owner", flat=True)
    counts.update(map(shares.of_uploads, authors))
    return counts + Counter({shares.REVIEWS: actions.running_reviews().count()})


class Rota:
    """One worker's memory of whom it served when. Its threads share it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._served: dict[str, float] = {}
        self._serving: Counter[str] = Counter()

    def take_turn(self, *, spare: bool = False) -> bool:
        """Work for the share with least in hand, and of those the one that has waited longest.

        A `spare` works only for a share that has nothing in hand. False if no work was found.
        """
        turns = waiting_turns()
        if len(turns) > 1 or (turns and spare):
            turns = self._in_order(turns, spare)
        return any(self._serve(turn, spare) for turn in turns)

    def _in_order(self, turns: list[Turn], spare: bool) -> list[Turn]:
        held = in_hand()
        if spare:
            turns = _starved(turns, held)
        by_group = Counter(shares.group_of(share) for share in held.elements())

        def claim(turn: Turn) -> tuple[float, ...]:
            group, served = shares.group_of(turn.share), self._served
            return (
                by_group[group],
                served.get(group, 0),
                held[turn.share],
                served.get(turn.share, 0),
            )

        return sorted(turns, key=claim)

    def _serve(self, turn: Turn, spare: bool) -> bool:
        with self._lock:
            if spare and self._serving[turn.share]:
                return False
            self._serving[turn.share] += 1
        try:
            deadline = time.monotonic() + TURN_SECONDS
            found = turn.do_one()
            while found and time.monotonic() < deadline and turn.do_one():
                pass
            return found
        finally:
            self._note_served(turn.share)

    def _note_served(self, share: str) -> None:
        now = time.monotonic()
        with self._lock:
            self._serving -= Counter([share])
            recent = {s: at for s, at in self._served.items() if at > now - _REMEMBERED_SECONDS}
            self._served = recent | {share: now, shares.group_of(share): now}


def _starved(turns: list[Turn], held: Counter[str]) -> list[Turn]:
    """The turns that a spare may take: the share is idle, and its account is not too busy."""
    turns = [turn for turn in turns if not held[turn.share]]
    if not turns:
        return []
    accounts = shares.accounts_behind({*held, *(turn.share for turn in turns)})
    busy = Counter(accounts[share] for share in held if share in accounts)
    return [turn for turn in turns if busy[accounts.get(turn.share, "")] < MOST_SHARES_IN_HAND]
