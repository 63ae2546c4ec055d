"""Canaries: bots of our own that prove that the sandbox works on this machine.

One checks that every guard holds. The others check that each runtime can run inside the guards.
Where one cannot, as with a Node.js that needs a refused system call, a bot's crash is our failure
and never a forfeit.
"""

import json
import platform
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

from engine.problems import Problem, excerpt
from engine.runner.launch import SETUP_SECONDS, environment
from engine.runner.process import BotProcess
from engine.runner.program import Host, Program, RunnerError, workspace
from engine.runner.watch import over_size
from engine.sandbox.limits import low_ulimit

# Of all that probe.py tries, what a confined bot may do.
MUST_WORK = {"own files", "scratch", "threads"}
# A failure may pass, as a full disk does. A success holds for the life of the process.
RETRY_SECONDS = 60

# It keeps a table and makes garbage, so that the collector and its threads have to run.
NODE_CANARY = """
const table = Array.from({length: 100000}, (_, n) => ({n}));
const recent = [];
for (let n = 0; n < 1000000; n++) recent[n % 100000] = {n, entry: table[n % table.length]};
require("readline").createInterface({input: process.stdin});
console.log("alive");
"""
NUMPY_CANARY = """
import numpy, engine.fast
print("alive", flush=True)
input()
"""

# By runtime and hidden folders: the problem, if any, and until when that answer stands.
_results: dict[tuple[str, tuple[Path, ...]], tuple[Problem | None, float]] = {}


def sandbox_problem(hidden: tuple[Path, ...] = ()) -> Problem | None:
    """Why bots cannot be confined here, or None if they can."""
    if sys.platform != "linux":
        return Problem("not_linux", {"system": platform.system().replace("Darwin", "macOS")})
    from engine.sandbox import files, syscalls

    if not files.landlock_abi():
        return Problem("no_landlock")
    try:
        syscalls.program(True)
    except (ImportError, OSError, RuntimeError) as error:
        return Problem("no_seccomp", {"error": str(error)})
    host = Host(confined=True, hidden=hidden)
    try:
        worked = what_works(host)
    except (OSError, RunnerError) as error:
        if too_low := low_ulimit(host.limits, "python"):
            return too_low
        return Problem("canary_failed", {"error": _last_words(error)})
    if wrong := worked ^ MUST_WORK:
        return Problem("guard_failed", {"guards": ", ".join(sorted(wrong))})
    return None


def what_works(host: Host) -> set[str]:
    """Run the probe as a bot, against a file, sockets and a process made for the purpose."""
    with workspace() as folder, ExitStack() as stack:
        own, scratch, secret = folder / "own", folder / "scratch", folder / "secret"
        own.mkdir()
        scratch.mkdir()
        secret.write_text("secret")
        shutil.copyfile(Path(__file__).with_name("probe.py"), own / "probe.py")
        tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        udp = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        udp.bind(("127.0.0.1", 0))
        unix = stack.enter_context(socket.socket(socket.AF_UNIX))
        unix.bind(str(folder / "socket"))
        unix.listen()
        idle = [sys.executable, "-I", "-S", "-c", "import sys; sys.stdin.read()"]
        bystander = stack.enter_context(subprocess.Popen(idle, stdin=subprocess.PIPE))
        targets = (secret, folder / "socket", tcp.getsockname()[1], udp.getsockname()[1])
        numbers = (bystander.pid, host.limits.memory, host.limits.scratch)
        program = Program(own, ("python", "probe.py", *map(str, targets + numbers)))
        process = BotProcess(program, host, scratch)
        stack.callback(process.close)
        report = json.loads(_first_line(process))
        strangers = set(report["environment"]) - {*environment(scratch), "PYTHONPATH", "LC_CTYPE"}
        return {*report["worked"], *(["environment"] if strangers else [])}


def runtime_of(program: Program) -> str | None:
    """Which canary speaks for this bot. The sandbox's own covers Python with no library."""
    if program.runtime == "python":
        return "numpy" if program.mentions("numpy", "numba", "engine") else None
    return program.runtime if program.runtime in ("node", "binary") else None


def runtime_problem(runtime: str, hidden: tuple[Path, ...] = ()) -> Problem | None:
    """Why the sandbox cannot run `node`, `numpy` or a `binary` here, or None if it can."""
    problem, valid_until = _results.get((runtime, hidden), (None, 0.0))
    if time.monotonic() >= valid_until:
        problem = _try_runtime(runtime, Host(confined=True, hidden=hidden))
        valid_until = time.monotonic() + RETRY_SECONDS if problem else float("inf")
        _results[runtime, hidden] = (problem, valid_until)
    return problem


def _try_runtime(runtime: str, host: Host) -> Problem | None:
    try:
        with workspace() as folder:
            (folder / "own").mkdir()
            (folder / "scratch").mkdir()
            process = BotProcess(_write_canary(runtime, folder / "own"), host, folder / "scratch")
            try:
                _first_line(process)
                if fault := over_size(process):
                    raise RunnerError(str(fault))
            finally:
                process.close()
    except (OSError, RunnerError) as error:
        if too_low := low_ulimit(host.limits, runtime):
            return too_low
        name = {"node": "Node.js", "binary": "ELF"}.get(runtime, runtime)
        return Problem("runtime_failed", {"name": name, "error": _last_words(error)})
    return None


def _write_canary(runtime: str, folder: Path) -> Program:
    if runtime == "node":
        (folder / "canary.js").write_text(NODE_CANARY)
        return Program(folder, ("node", "canary.js"))
    if runtime == "numpy":
        (folder / "canary.py").write_text(NUMPY_CANARY)
        return Program(folder, ("python", "canary.py"))
    # A site has no compiler, so the system's own `echo` stands for an uploaded binary.
    shutil.copy(shutil.which("echo") or "/bin/echo", folder / "echo")
    return Program(folder, ("./echo", "alive"))


def _first_line(process: BotProcess) -> bytes:
    """What a canary prints first. If it prints nothing, `RunnerError` carries its log."""
    process.await_setup()
    deadline = time.monotonic() + SETUP_SECONDS
    while (line := process.pipes.line()) is None:
        if not process.pipes.output_open or time.monotonic() > deadline:
            process.close(grace=True)
            raise RunnerError(process.pipes.log.text())
        process.pipes.pump(1)
    return line


def _last_words(error: Exception) -> str:
    """The end of a failed canary's log, on one line, without the frames of a traceback."""
    lines = [line for line in str(error).splitlines() if not line.startswith((" ", "Traceback"))]
    return excerpt(" ".join(lines)[-300:], 300)
