"""A PostgreSQL and a Redis of our own, on loopback, that may be killed and started again.

`python -m tests.support.servers COMMAND...` runs a command with their DATABASE_URL and REDIS_URL.
"""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import closing, suppress
from pathlib import Path

import psutil
import psycopg
import redis

from tests.support.serving import is_alive, own_port, wait_for


def postgres_program(name):
    """Debian keeps the server's programs off the PATH."""
    installed = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    found = shutil.which(name) or (installed and installed[-1])
    assert found, "PostgreSQL is not installed."
    return str(found)


class Postgres:
    def __init__(self, parent=None, durable=True):
        self.folder = Path(tempfile.mkdtemp(prefix="sixtyfive-postgres-", dir=parent))
        self.port = own_port()
        self.url = f"postgres://postgres@127.0.0.1:{self.port}/postgres"
        self.options = ["listen_addresses=127.0.0.1", "unix_socket_directories="]
        self.options += [] if durable else ["fsync=off", "full_page_writes=off"]
        # PostgreSQL refuses to run as root.
        self.account = {"user": "postgres"} if os.geteuid() == 0 else {}
        if self.account:
            shutil.chown(self.folder, "postgres")
        flags = ["--auth=trust", "--username=postgres", "--encoding=UTF8", "--no-locale"]
        self._run("initdb", *flags, "--no-sync", "--wal-segsize=1").wait()
        self.start()

    def _run(self, program, *flags):
        command = [postgres_program(program), "-D", self.folder, *flags]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        return subprocess.Popen(command, cwd=self.folder, **quiet, **self.account)

    def start(self):
        self.process = self._run(
            "postgres", f"--port={self.port}", *(f"--{o}" for o in self.options)
        )
        wait_for(lambda: self.answers() or self.process.poll() is not None)
        assert self.process.poll() is None, "PostgreSQL did not start."

    def answers(self):
        with suppress(psycopg.OperationalError), psycopg.connect(self.url):
            return True

    def kill(self):
        """As a crash would: the next start has to replay its log."""
        if self.process.poll() is None:
            family = psutil.Process(self.process.pid).children()
            self.process.send_signal(signal.SIGQUIT)
            self.process.wait()
            wait_for(lambda: not any(map(is_alive, family)))

    def close(self):
        self.kill()
        shutil.rmtree(self.folder)


class Redis:
    def __init__(self):
        self.port = own_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.client = redis.Redis.from_url(self.url)
        self.start()

    def start(self):
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        wait_for(self._answers)

    def _answers(self):
        assert self.process.poll() is None, "Redis did not start."
        with suppress(redis.ConnectionError, redis.TimeoutError):
            return self.client.ping()

    def kill(self):
        self.process.kill()
        self.process.wait()

    close = kill


if __name__ == "__main__":
    with closing(Postgres(durable=False)) as database, closing(Redis()) as broker:
        urls = {"DATABASE_URL": database.url, "REDIS_URL": broker.url}
        sys.exit(subprocess.call(sys.argv[1:], env={**os.environ, **urls}))
