"""A real `sixtyfive serve`, for tests that need its processes and for the fault trial."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, Self, TypeVar
from urllib.parse import urlsplit

import psutil
import psycopg
import requests

from sixtyfive.server.addresses import reserved_port

T = TypeVar("T")

COMMAND = [sys.executable, "-P", "-m", "sixtyfive"]

_ports = ExitStack()


def own_port() -> int:
    """Kept for the life of this process, so that no other test gets it while its server is down."""
    return _ports.enter_context(reserved_port("127.0.0.1", 0))


def wait_for(condition: Callable[[], T], seconds: float = 180, every: float = 0.1) -> T:
    """The first true value of `condition()`. The limit is generous, for a busy machine."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Still false after {seconds} s: {condition}"
        time.sleep(every)
    return value


def is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@contextmanager
def new_database(server_url: str, options: str = "") -> Iterator[str]:
    """The URL of an empty PostgreSQL database, dropped afterwards."""
    name = f"test_sixtyfive_{os.urandom(6).hex()}"
    with psycopg.connect(server_url, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name} {options}")
    try:
        yield urlsplit(server_url)._replace(path=f"/{name}").geturl()
    finally:
        with psycopg.connect(server_url, autocommit=True) as server:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")


class Api(requests.Session):
    """`api.get("clubs/")` gives the response; `api.ok("post", "clubs/", name="A")` its JSON."""

    def __init__(self, url: str, token: str | None = None) -> None:
        super().__init__()
        self.base = f"{url}/api/v1/"
        self.trust_env = False
        if token:
            self.headers["Authorization"] = f"Token {token}"

    def request(self, method: Any, url: Any, *rest: Any, **options: Any) -> requests.Response:
        options.setdefault("timeout", 120)
        return super().request(method, self.base + url, *rest, **options)

    def ok(self, method: str, route: str, **body: Any) -> Any:
        response = self.request(method, route, json=body or None)
        assert response.ok, f"{method} {route}: {response.status_code} {response.text[:500]}"
        return response.json() if response.content else None


class Site:
    """A data folder and an environment, in which to run `serve` and the other commands."""

    def __init__(self, folder: str | Path, **environment: str) -> None:
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.data = Path(environment.get("SIXTYFIVE_DATA", self.folder / "data"))
        self.log = self.folder / "serve.log"
        self.environment = {**os.environ, "SIXTYFIVE_DATA": str(self.data), **environment}
        self.environment["DJANGO_SETTINGS_MODULE"] = "sixtyfive.settings"
        self.command = COMMAND
        self.process: subprocess.Popen[bytes] | None = None
        self.port = 0
        # Called before `start` and `add_user`.
        self.prepare: Callable[[Site], None] = lambda site: None

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    @property
    def output(self) -> str:
        return self.log.read_text(encoding="utf-8", errors="replace")

    def spawn(self, *command: str) -> subprocess.Popen[bytes]:
        """Start a program in the site's environment. Its output goes to `log`."""
        with self.log.open("ab") as log:
            return subprocess.Popen(
                command,
                cwd=self.folder,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    def start(self, *flags: str) -> Self:
        """Run `serve` until it answers. A second start keeps the port of the first."""
        self.prepare(self)
        self.port = self.port or own_port()
        seen = len(self.output) if self.log.exists() else 0
        self.process = self.spawn(*self.command, "serve", "--port", str(self.port), *flags)
        wait_for(lambda: "Ctrl-C" in self.output[seen:] or self.process.poll() is not None, 300)
        assert "is running at" in self.output[seen:], self.output[seen:]
        return self

    def stop(self) -> None:
        if self.process and self.process.poll() is None:
            self.process.send_signal(signal.SIGTERM)
            try:
                self.process.wait(90)
            finally:
                self.process.kill()

    def children(self, word: str = "") -> list[psutil.Process]:
        """The live children of `serve` whose arguments hold `word`: "worker", or "web"."""
        assert self.process
        found = []
        for child in psutil.Process(self.process.pid).children():
            try:
                if is_alive(child) and word in " ".join(child.cmdline()[1:]):
                    found.append(child)
            except psutil.NoSuchProcess:
                continue
        return found

    def call(self, *command: object) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [str(part) for part in command],
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )

    def run(self, *arguments: object) -> subprocess.CompletedProcess[str]:
        """Another `sixtyfive` command on the same site."""
        return self.call(*self.command, *arguments)

    def python(self, code: str) -> str:
        """What `code` prints, run with Django loaded on the site's database."""
        done = self.call(sys.executable, "-P", "-c", f"import django; django.setup()\n{code}")
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def add_user(self, name: str, admin: bool = False) -> str:
        """The new account's API token."""
        self.prepare(self)
        done = self.run("adduser", name, *(["--admin"] if admin else []))
        assert done.returncode == 0, done.stderr
        return done.stdout.split()[-1]

    @cached_property
    def admin_token(self) -> str:
        return self.add_user("root", admin=True)

    def api(self, token: str | None = None) -> Api:
        return Api(self.url, token)
