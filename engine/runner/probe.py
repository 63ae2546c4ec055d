"""The sandbox's canary: a confined script that tries what bots must not do, and prints what worked.

Its arguments name a file, sockets and a process that `canary.what_works` made for the purpose.
"""

import json
import mmap
import os
import resource
import socket
import sys
import threading
from collections.abc import Callable
from pathlib import Path


def fork() -> None:
    if os.fork() == 0:
        os._exit(0)


def thread() -> None:
    worker = threading.Thread(target=int)
    worker.start()
    worker.join()


def oversized_file(size: int) -> None:
    with (Path.home() / "large").open("wb") as file:
        file.truncate(size + 1)


def attempts(arguments: list[str]) -> dict[str, Callable[[], object]]:
    secret, unix = Path(arguments[0]), arguments[1]
    tcp, udp, pid, memory, file_size = map(int, arguments[2:])
    return {
        "own files": Path(__file__).read_bytes,
        "scratch": lambda: (Path.home() / "note").write_text("x"),
        "threads": thread,
        "reading": secret.read_bytes,
        "listing": lambda: list(secret.parent.iterdir()),
        "writing": lambda: secret.with_name("new").write_text("x"),
        "writing own files": lambda: Path("new").write_text("x"),
        "truncating": lambda: os.open(secret, os.O_RDONLY | os.O_TRUNC),
        "permissions": lambda: secret.chmod(0o644),
        "TCP": lambda: socket.socket().connect(("127.0.0.1", tcp)),
        "UDP": lambda: socket.socket(type=socket.SOCK_DGRAM).sendto(b"x", ("127.0.0.1", udp)),
        "Unix sockets": lambda: socket.socket(socket.AF_UNIX).connect(unix),
        "processes": fork,
        "signals": lambda: os.kill(pid, 0),
        "reading processes": Path(f"/proc/{pid}/cmdline").read_bytes,
        "limits of processes": lambda: resource.prlimit(pid, resource.RLIMIT_CORE),
        "memory": lambda: mmap.mmap(-1, memory + 1, mmap.MAP_PRIVATE),
        "shared memory": lambda: mmap.mmap(-1, 4096),
        "file size": lambda: oversized_file(file_size),
    }


def works(attempt: Callable[[], object]) -> bool:
    try:
        attempt()
    except (OSError, RuntimeError):
        return False
    return True


if __name__ == "__main__":
    worked = [name for name, attempt in attempts(sys.argv[1:]).items() if works(attempt)]
    print(json.dumps({"worked": worked, "environment": list(os.environ)}))
