"""One bot's process, from its start to its certain end, with its pipes and its log."""

import os
import select
import signal
import sys
import threading
import time
from contextlib import ExitStack, suppress
from pathlib import Path

from engine.runner import launch, usage
from engine.runner.faults import Fault
from engine.runner.program import Host, Program, RunnerError
from engine.sandbox.limits import Limits

TICK = 0.04
GRACE_SECONDS = 0.3
EXIT_SECONDS = 1.0
CHUNK = 1 << 16


class BotProcess:
    """A bot's running process.

    Making one raises `Fault` or `RunnerError` if it cannot start. `close` must follow.
    """

    def __init__(self, program: Program, host: Host, scratch: Path) -> None:
        self.program, self.host, self.scratch = program, host, scratch
        self.stopped_for: Fault | None = None
        # The CPU time at the last reply, and how much more the next may take, in seconds.
        self.cpu_budget = (0.0, host.limits.start_ms / 1000)
        self._lock = threading.Lock()
        self._owned = ExitStack()
        self._report: int | None = None
        try:
            if host.confined:
                self._child, self._report = launch.start_confined(program, host, scratch)
                self._owned.callback(os.close, self._report)
            else:
                self._child = launch.start_unconfined(program, host, scratch)
        except OSError as error:
            if not host.confined and launch.is_bots_fault(error, program, host):
                raise Fault("cannot_start", {"error": str(error)}) from None
            raise RunnerError(f"Could not start a bot: {error}") from error
        self.pid = self._child.pid
        streams = (self._child.stdin, self._child.stdout, self._child.stderr)
        self._streams = [self._owned.enter_context(stream) for stream in streams if stream]
        stdin, stdout, stderr = (stream.fileno() for stream in self._streams)
        self.pipes = Pipes(stdin, stdout, stderr, host.limits)
        try:
            self._tie_to_runner()
        except OSError as error:
            self.close()
            raise RunnerError(f"Could not start a bot: {error}") from error

    def _tie_to_runner(self) -> None:
        """Have the kernel kill the bot when this process dies, however it dies.

        A bot can shed its parent-death signal by calling exec from a second thread. It cannot
        touch this pipe, whose two ends we hold: whichever closes first, the other sends SIGKILL.
        """
        if sys.platform == "linux":
            import fcntl

            for end in os.pipe():
                self._owned.callback(os.close, end)
                fcntl.fcntl(end, fcntl.F_SETOWN, -self.pid)
                fcntl.fcntl(end, fcntl.F_SETSIG, signal.SIGKILL)
                fcntl.fcntl(end, fcntl.F_SETFL, os.O_ASYNC)

    def await_setup(self) -> None:
        if self._report is not None and not launch.await_confinement(self._report):
            self.close()
            raise RunnerError(f"The sandbox did not start: {self.pipes.log.text()[-500:]}")

    def kill(self, fault: Fault | None = None) -> None:
        """Kill the bot.

        This is safe from any thread: until `close` has reaped the bot, no other can have its id.
        """
        with self._lock:
            if self._child.returncode is None:
                self.stopped_for = self.stopped_for or fault
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(self.pid, signal.SIGKILL)

    def exit_status(self) -> int | None:
        """How a bot that closed its output ended (a signal is negative), or None if it lives."""
        waited = 0.0
        while waited < EXIT_SECONDS:
            if sys.platform == "linux":
                if end := os.waitid(os.P_PID, self.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
                    self.close()
                    return end.si_status if end.si_code == os.CLD_EXITED else -end.si_status
            elif not self.pipes.log_open:
                self.close()
                return self._child.returncode
            time.sleep(TICK / 4)
            waited += TICK / 4 * usage.clock_rate(self.pid)
            self.pipes.pump(0)
        return None

    def hang_up(self) -> None:
        self.pipes.stop_sending()
        self._streams[0].close()

    def close(self, *, grace: bool = False) -> None:
        """End the bot, with `grace` after a moment in which to finish its log."""
        if self._child.returncode is not None:
            return
        self.hang_up()
        deadline = time.monotonic() + (GRACE_SECONDS if grace else 0)
        while self.pipes.log_open and time.monotonic() < deadline:
            self.pipes.pump(TICK)
        self.kill()
        with self._lock:
            self._child.wait()
        for _ in range(4):
            self.pipes.pump(0)
        self._owned.close()


class Pipes:
    """A bot's three standard streams, served so that the bot can never block the runner."""

    def __init__(self, stdin: int, stdout: int, stderr: int, limits: Limits) -> None:
        self._stdin, self._stdout, self._stderr = stdin, stdout, stderr
        self._line_limit = limits.line
        self._unsent = b""
        self.unread = b""
        self.log = Log(limits.log)
        self.received = 0
        self.output_open = self.log_open = True
        os.set_blocking(stdin, False)
        self._poller = select.poll()
        self._poller.register(stdout, select.POLLIN)
        self._poller.register(stderr, select.POLLIN)

    def send(self, data: bytes) -> None:
        """Write what fits; `pump` writes the rest if the bot ever reads again."""
        was_waiting = bool(self._unsent)
        self._unsent += data
        try:
            self._unsent = self._unsent[os.write(self._stdin, self._unsent) :]
        except BlockingIOError:
            pass
        except BrokenPipeError:
            self._unsent = b""
        if self._unsent:
            self._poller.register(self._stdin, select.POLLOUT)
        elif was_waiting:
            self._poller.unregister(self._stdin)

    def stop_sending(self) -> None:
        if self._unsent:
            self._unsent = b""
            self._poller.unregister(self._stdin)

    def pump(self, seconds: float) -> None:
        """Wait at most that long for a pipe to be ready, and serve it."""
        for descriptor, _ in self._poller.poll(seconds * 1000):
            if descriptor == self._stdin:
                self.send(b"")
                continue
            data = os.read(descriptor, CHUNK)
            self.received += len(data)
            if not data:
                self._poller.unregister(descriptor)
            if descriptor == self._stderr:
                self.log.add(data)
                self.log_open = bool(data)
            else:
                self.unread = (self.unread + data)[: self._line_limit + CHUNK]
                self.output_open = bool(data)

    def line(self) -> bytes | None:
        """The next line that is not blank, if it has come. An endless one is returned cut."""
        self.unread = self.unread.lstrip()
        line, newline, rest = self.unread.partition(b"\n")
        if not newline and len(line) <= self._line_limit:
            return None
        self.unread = rest
        return line


class Log:
    """The start and the end of a stream: the first error and the last are the useful ones."""

    def __init__(self, limit: int) -> None:
        self._half = limit // 2
        self._kept = bytearray()
        self._cut = 0

    def add(self, data: bytes) -> None:
        self._kept += data
        if (excess := len(self._kept) - 2 * self._half) > 0:
            del self._kept[self._half : self._half + excess]
            self._cut += excess

    def text(self) -> str:
        gap = b"\n[... %d bytes cut ...]\n" % self._cut if self._cut else b""
        return readable(self._kept[: self._half] + gap + self._kept[self._half :])


def readable(data: bytes | bytearray) -> str:
    """Text that is safe in a database and on a terminal, whatever bytes a bot chose."""
    text = data.decode(errors="replace").replace("\r\n", "\n")
    return text.translate(dict.fromkeys((*range(9), *range(11, 32), *range(127, 160)), "�"))
