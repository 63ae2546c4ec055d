"""A seat played by a process."""

import signal
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from engine.errors import Forfeit
from engine.runner import protocol, usage, watch
from engine.runner.faults import Fault, cause_of_death
from engine.runner.process import BotProcess
from engine.runner.program import RunnerError
from engine.view import DealEnd, View

SLICE = 0.1


class ProcessPlayer:
    def __init__(self, process: BotProcess, seat: str) -> None:
        self.process, self.seat = process, seat
        self.fault: Fault | None = None
        self.last_message = b""
        self.slowest_move = self.start_seconds = 0.0
        self.peak_memory = 0
        self._limits = process.host.limits
        # Waiting draws on this, so that a bot cannot hold a worker by dawdling at every move.
        self._patience = 3 * self._limits.wait_ms / 1000

    def start(self, seat: str, target: int, seed: int) -> None:
        with self._forfeiting():
            message = protocol.start_message(seat, target, self._limits.move_ms, seed)
            protocol.read_ready(self._ask(protocol.line_of(message)))
            if fault := watch.over_size(self.process):
                raise fault
        self.start_seconds, self.slowest_move = self.slowest_move, 0.0

    def choose(self, view: View) -> str:
        with self._forfeiting():
            return protocol.read_card(self._ask(protocol.play_line(view)), view.legal)

    def deal_end(self, summary: DealEnd) -> None:
        # Node.js is allowed what it merely reserves; for any other bot the kernel counts that too.
        reserved = self.process.program.runtime != "node"
        self.peak_memory = max(self.peak_memory, usage.peak_memory(self.process.pid, reserved))
        self.process.pipes.send(protocol.line_of(summary.to_json()))

    def end(self, winner: str, victory_points: Mapping[str, int]) -> None:
        if not self.fault:
            self.process.pipes.send(protocol.line_of(protocol.end_message(winner, victory_points)))
            self.process.hang_up()

    @contextmanager
    def _forfeiting(self) -> Iterator[None]:
        try:
            yield
        except Fault as fault:
            self.fault = Fault(fault.code, fault.fields)  # A copy keeps no frames alive.
            raise Forfeit(self.seat, fault.reason, str(fault)) from None

    def _ask(self, message: bytes) -> bytes:
        process = self.process
        self.last_message = message
        process.pipes.send(message)
        line = self._await_line()
        if len(line) > self._limits.line:
            size = {"kilobytes": self._limits.line // 1024}
            raise Fault("long_line", size | protocol.quoted(line))
        since = process.cpu_budget[0]
        used = max(since, usage.cpu_seconds(process.pid))
        if fault := process.stopped_for or watch.over_time(process, used):
            raise fault
        self.slowest_move = max(self.slowest_move, used - since)
        process.cpu_budget = (used, self._limits.move_ms / 1000)
        return line

    def _await_line(self) -> bytes:
        pipes, allowed = self.process.pipes, self.process.cpu_budget[1]
        self._patience += 2 * allowed
        limit = min(self._patience, allowed + self._limits.wait_ms / 1000)
        waited, latest, before = 0.0, 0.0, time.monotonic()
        while (line := pipes.line()) is None:
            if not pipes.output_open:
                raise self._death()
            if waited > limit:
                raise self._silence(limit)
            pipes.pump(SLICE)
            now = time.monotonic()
            # A longer gap means that we were not running either: the machine slept or stalled.
            latest += min(now - before, SLICE)
            before = now
            # Asking for the rate costs more than most replies take.
            if latest > SLICE / 2:
                waited, latest = waited + latest * usage.clock_rate(self.process.pid), 0.0
        self._patience -= waited + latest
        return line

    def _silence(self, seconds: float) -> Fault:
        if self.process.pipes.unread:
            return Fault("no_newline", protocol.quoted(self.process.pipes.unread))
        code = "silent" if self.process.program.runtime == "python" else "unflushed"
        return Fault(code, {"seconds": f"{seconds:.3g}"})

    def _death(self) -> Fault:
        process = self.process
        status = process.exit_status()
        if process.stopped_for:
            return process.stopped_for
        if process.host.confined and status in (-signal.SIGKILL, -signal.SIGTERM):
            # A confined bot cannot send itself these: the machine is short of memory or stopping.
            raise RunnerError(f"The bot at {self.seat} was killed from outside.")
        return cause_of_death(status, process.pipes.log.text(), process.host)
