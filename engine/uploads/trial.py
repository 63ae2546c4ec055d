"""The check that every upload gets: one match as its own partner against `steady`."""

from dataclasses import dataclass, field

from engine.dealing import new_seed
from engine.problems import Problem
from engine.runner.program import Host
from engine.runner.table import Bot, SeatReport, play_table, require_runner
from engine.runner.workspace import workspace
from engine.uploads.bundle import Bundle


@dataclass(frozen=True)
class Verdict:
    """The outcome of an upload's check. The bot is accepted if `problem` is None."""

    problem: Problem | None
    report: SeatReport = field(default_factory=SeatReport)


def run_trial(bundle: Bundle, host: Host) -> Verdict:
    """Play the trial match and give the verdict.

    A failure of the site raises `RunnerError` or `OSError`, and says nothing about the bot.
    """
    require_runner()
    try:
        bundle.check_command()
    except Problem as problem:
        return Verdict(problem)
    with workspace() as folder:
        bots: dict[str, Bot] = {"E": "steady", "W": "steady"}
        bots |= {seat: bundle.unpack(folder / seat) for seat in "NS"}
        played = play_table(bots, dict.fromkeys(bots, "trial"), new_seed(), host)
    report = max(played.reports.values(), key=lambda seat: (bool(seat.fault), seat.slowest_move))
    return Verdict(report.fault, report)
