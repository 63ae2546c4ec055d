"""Each guard, tried against files, sockets and processes that the test makes itself."""

import os
import socket
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from engine.runner import canary
from engine.runner.program import Host
from tests.support.bots import needs_sandbox, report, source

pytestmark = needs_sandbox

ATTEMPTS = {
    "read": "open(secret).read()",
    "read through a link": "os.symlink(secret, home + '/link'); open(home + '/link').read()",
    "hard link": "os.link(secret, home + '/hard')",
    "list": "os.listdir(folder)",
    "list other bots": "os.listdir('..')",
    "list other seats": "os.listdir(home + '/..')",
    "write": "open(secret, 'a').write('x')",
    "create": "open(folder + '/new', 'w')",
    "write own files": "open('bot.py', 'a')",
    "truncate": "os.truncate(secret, 6)",
    "chmod": "os.chmod(secret, 0o600)",
    "touch": "os.utime(secret)",
    "rename": "os.rename(folder + '/spare', home + '/spare')",
    "delete": "os.unlink(folder + '/doomed')",
    "fifo": "os.mkfifo(home + '/fifo')",
    "lock": "fcntl.flock(open('bot.py'), fcntl.LOCK_SH)",
    "record lock": "fcntl.lockf(open('bot.py'), fcntl.LOCK_SH)",
    "tcp": "socket.create_connection(('127.0.0.1', tcp))",
    "udp": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', udp))",
    "unix": "socket.socket(socket.AF_UNIX).connect(folder + '/socket')",
    "socket pair": "socket.socketpair()",
    "fork": "os.fork() or os._exit(0)",
    "subprocess": "subprocess.run([sys.executable, '-S', '-c', ''], check=True)",
    "signal": "os.kill(pid, signal.SIGCONT)",
    "signal by owner": "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, pid)",
    "process handle": "call(pidfd_open, pid, 0)",
    "environment of a process": "open(f'/proc/{pid}/environ').read()",
    "memory of a process": "open(f'/proc/{pid}/mem')",
    "priority of a process": "os.setpriority(os.PRIO_PROCESS, pid, 19)",
    "limits of a process": "resource.prlimit(pid, resource.RLIMIT_CORE, (0, 0))",
    "own limits": "resource.setrlimit(resource.RLIMIT_CORE, (0, 0))",
    "waking another process": "call(futex, ctypes.byref(ctypes.c_int()), 1, 1, 0, 0, 0)",
    "shared memory": "mmap.mmap(-1, 4096)",
    "memory file": "call(memfd_create, b'x', 0)",
    "much memory": "mmap.mmap(-1, 600 << 20, mmap.MAP_PRIVATE)",
    "large file": "f = open(home + '/large', 'wb'); f.truncate(17 << 20)",
}
TRY_ALL = """
import ctypes, fcntl, mmap, resource, signal, socket, subprocess
futex, memfd_create = (202, 319) if os.uname().machine == 'x86_64' else (98, 279)
pidfd_open = 434
def call(*arguments):
    if ctypes.CDLL(None).syscall(*arguments) < 0:
        raise OSError
home = os.environ['HOME']
globals().update({targets!r})
for name, code in {attempts!r}.items():
    try:
        exec(code)
        print(name, file=sys.stderr)
    except (OSError, ValueError):
        pass
"""


@pytest.fixture(scope="module")
def worked(tmp_path_factory):
    """The attempts that succeed, confined and not."""
    folder = tmp_path_factory.mktemp("guards")
    for name in ("secret", "spare", "doomed"):
        (folder / name).write_text("secret")
    idle = [sys.executable, "-S", "-c", "import sys; sys.stdin.read()"]
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX) as unix,
        subprocess.Popen(idle, stdin=subprocess.PIPE) as bystander,
    ):
        udp.bind(("127.0.0.1", 0))
        unix.bind(str(folder / "socket"))
        unix.listen()
        targets = {"folder": str(folder), "secret": str(folder / "secret"), "pid": bystander.pid}
        targets |= {"tcp": tcp.getsockname()[1], "udp": udp.getsockname()[1]}
        bot = source(TRY_ALL.format(targets=targets, attempts=ATTEMPTS))
        confined, free = report(bot), report(bot, confined=False)
    assert not confined.fault and not free.fault
    return SimpleNamespace(confined=confined.log.splitlines(), free=free.log.splitlines())


@pytest.mark.parametrize("attempt", ATTEMPTS)
def test_what_works_unconfined_fails_confined(worked, attempt):
    assert attempt not in worked.confined
    # Where Yama is on, a process may not read its sibling's memory in any case.
    assert attempt in worked.free or attempt == "memory of a process"


def test_canary_passes_and_would_notice_each_missing_guard():
    assert canary.sandbox_problem() is None
    assert len(canary.what_works(Host(confined=False)) - canary.MUST_WORK) >= 16


def test_canary_names_a_guard_that_fails(monkeypatch):
    from engine.sandbox import syscalls

    monkeypatch.setattr(syscalls, "ALWAYS", syscalls.ALWAYS + " socket sendto")
    monkeypatch.setattr(syscalls, "program", syscalls.program.__wrapped__)
    assert canary.sandbox_problem().fields == {"guards": "UDP"}


def test_old_kernel_and_other_systems_are_named(monkeypatch):
    monkeypatch.setattr("engine.sandbox.files.landlock_abi", lambda: 0)
    assert canary.sandbox_problem().code == "no_landlock"
    monkeypatch.setattr(sys, "platform", "darwin")
    assert canary.sandbox_problem().code == "not_linux"


def test_guards_hold_with_the_first_version_of_landlock(monkeypatch):
    monkeypatch.setattr("engine.sandbox.files.landlock_abi", lambda: 1)
    assert canary.sandbox_problem() is None


@pytest.mark.parametrize("confined", [True, False])
def test_environment_holds_no_secret(monkeypatch, confined):
    monkeypatch.setenv("DATABASE_URL", "made-up-secret")
    log = report(source("print(os.environ, file=sys.stderr)"), confined=confined).log
    assert "HOME" in log and "made-up-secret" not in log


def test_bot_inherits_no_descriptor():
    setup = """
    def is_open(n):
        try:
            return bool(os.fstat(n))
        except OSError:
            return False
    print(list(filter(is_open, range(1024))), file=sys.stderr)
    """
    assert report(source(setup)).log == "[0, 1, 2]\n"


def test_site_code_and_its_other_libraries_are_out_of_reach():
    settings = Path(__file__).parents[3] / "sixtyfive" / "settings.py"
    assert "PermissionError" in report(source(f"open({str(settings)!r})")).log
    assert report(source("import django")).fault.code == "missing_library"


def test_a_hidden_folder_among_the_libraries_is_left_out(tmp_path):
    from engine.sandbox.files import all_but

    for name in ("lib/a", "lib/site/data", "lib/site/other"):
        (tmp_path / name).mkdir(parents=True)
    (tmp_path / "lib/alias").symlink_to(tmp_path / "lib/site/data")
    kept = all_but(tmp_path / "lib", [tmp_path / "lib/site/data"])
    assert sorted(kept) == [tmp_path / "lib/a", tmp_path / "lib/site/other"]


def test_scratch_is_private_and_ends_with_the_match():
    setup = """
    import tempfile
    home = os.environ['HOME']
    assert not os.listdir(home)
    os.makedirs(home + '/a/b')
    os.mkdir(home + '/a/b/closed', 0o500)
    with tempfile.NamedTemporaryFile(delete=False) as file:
        file.write(b'x')
    print(home, file=sys.stderr)
    """
    first, second = report(source(setup)), report(source(setup))
    assert not first.fault and not second.fault and first.log != second.log
    assert not os.path.lexists(first.log.strip())
