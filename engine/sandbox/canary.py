"""Proves on this machine that each guard holds, before any stranger's code is run."""

import json
import platform
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

from engine.problems import Problem
from engine.runner.launch import environment
from engine.runner.process import BotProcess
from engine.runner.program import Host, Program, RunnerError
from engine.runner.workspace import workspace
from engine.sandbox import resources
from engine.sandbox.runtime_canaries import first_line, last_words

MUST_WORK = {"own files", "scratch", "threads"}


def sandbox_problem(hidden: tuple[Path, ...] = ()) -> Problem | None:
    """Why bots cannot be confined here, or None if they can."""
    if sys.platform != "linux":
        return Problem("not_linux", {"system": platform.system().replace("Darwin", "macOS")})
    from engine.sandbox import landlock, syscalls

    if not landlock.version():
        return Problem("no_landlock")
    try:
        syscalls.program(True)
    except (ImportError, OSError, RuntimeError) as error:
        return Problem("no_seccomp", {"error": str(error)})
    host = Host(confined=True, hidden=hidden)
    try:
        worked = what_works(host)
    except (OSError, RunnerError) as error:
        if too_low := resources.lacking(host.limits, "python"):
            return too_low
        return Problem("canary_failed", {"error": last_words(error)})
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
        report = json.loads(first_line(process))
        strangers = set(report["environment"]) - {*environment(scratch), "PYTHONPATH", "LC_CTYPE"}
        return {*report["worked"], *(["environment"] if strangers else [])}
