"""A web server on a database that can be wound back, and each declared route's request to it.

Django is loaded in this process too, on the same database, to make the rows that a route needs.
No worker or scheduler runs.
"""

import copy
import os
import sqlite3
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit

import psutil
import psycopg
from django.db import connection
from django.urls import reverse

from benchmarks.site.phones import raw_request
from benchmarks.site.sites import empty_site, is_answering
from tests.support.serving import Site, own_port, wait_for

CSRF = "x" * 32


class SetUpFailed(Exception):
    """The tests make a route's rows in a way that does not suit this world."""


def cpu_seconds(pid: int) -> float:
    """A process's CPU time to the nanosecond, on Linux. This is `clock_getcpuclockid`."""
    if sys.platform != "linux":
        raise SystemExit("This benchmark needs Linux.")
    return time.clock_gettime(~pid << 3 | 2)


class Stage:
    pid: int

    def __init__(self, site: Site) -> None:
        self.site, self.url = site, os.environ.get("DATABASE_URL", "")
        site.port = own_port()
        self.start()

    def start(self) -> None:
        """Fork the server, which takes a hundredth of the time of a fresh start."""
        if sys.platform != "linux":
            raise SystemExit("This benchmark needs Linux.")
        from sixtyfive.server import web

        connection.close()
        sys.stdout.flush()
        self.pid = os.fork()
        if not self.pid:
            try:
                with self.site.log.open("ab") as log:
                    os.dup2(log.fileno(), 1)
                    os.dup2(log.fileno(), 2)
                web.run("127.0.0.1", self.site.port)
            finally:
                os._exit(1)
        wait_for(lambda: is_answering(self.site), every=0.01)

    def stop(self) -> None:
        psutil.Process(self.pid).kill()
        os.waitpid(self.pid, 0)

    def cpu(self) -> float:
        return cpu_seconds(self.pid)

    def is_running(self) -> bool:
        """Whether a thread of the server is at work, or is waiting for a core or for the disk."""
        threads = Path(f"/proc/{self.pid}/task").glob("*/stat")
        return any(one.read_text().rpartition(") ")[2][0] in "RD" for one in threads)

    def save(self) -> None:
        self._copy("{}", "{}_saved")

    def wind_back(self) -> None:
        self._copy("{}_saved", "{}")

    def _copy(self, source: str, target: str) -> None:
        connection.close()
        source, target = (
            name.format(connection.settings_dict["NAME"]) for name in (source, target)
        )
        if self.url:
            self._on_the_server(
                f"DROP DATABASE IF EXISTS {target} WITH (FORCE)",
                f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname='{source}'",
                f"CREATE DATABASE {target} TEMPLATE {source} STRATEGY FILE_COPY",
            )
        else:
            with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target)) as new:
                new.execute("PRAGMA synchronous=OFF")
                old.backup(new)

    def drop_the_copy(self) -> None:
        if self.url:
            self._on_the_server(f"DROP DATABASE IF EXISTS {connection.settings_dict['NAME']}_saved")

    def _on_the_server(self, *statements: str) -> None:
        server = urlsplit(self.url)._replace(path="/postgres").geturl()
        with psycopg.connect(server, autocommit=True) as session:
            for statement in statements:
                session.execute(statement)

    @contextmanager
    def set_for(self, route: Any, world: Any, role: str) -> Iterator[tuple[Any, str, Any]]:
        """Yield the route's world, address and data. What it changes is undone afterwards."""
        from common.queries_made import QueriesMade

        own, queries = copy.deepcopy(world), QueriesMade()
        own.role = role
        try:
            with connection.execute_wrapper(queries):
                try:
                    address, data = reverse(route.name, args=route.args(own)), route.data(own)
                except Exception as error:
                    raise SetUpFailed(repr(error)) from error
            yield own, address, data
        finally:
            if queries.has_written or route.method != "GET":
                self.wind_back()


@contextmanager
def staged() -> Iterator[Stage]:
    with empty_site() as site:
        site.add_user("first")
        os.environ.update(site.environment)
        for module in "sixtyfive.wsgi", "sixtyfive.urls", "sixtyfive.server.front.application":
            import_module(module)
        stage = Stage(site)
        try:
            yield stage
        finally:
            stage.stop()
            connection.close()
            stage.drop_the_copy()


def request_of(route: Any, address: str, data: Any, user: Any, cookie: str = "") -> bytes:
    """The bytes of a route's request, from a program or a browser of `user`."""
    from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
    from rest_framework.renderers import JSONRenderer

    from tests.support.factories import token_for
    from tests.support.fronting import session_of

    is_api, body = address.startswith("/api/"), b""
    headers = {"Cookie": f"csrftoken={CSRF}; {cookie}", "X-CSRFToken": CSRF}
    if user and is_api:
        headers["Authorization"] = f"Token {token_for(user)}"
    elif user:
        headers["Cookie"] += f"; sessionid={session_of(user)['sessionid']}"
    if route.method == "GET":
        address += f"?{urlencode(data, doseq=True)}" if data else ""
    elif is_api and not route.multipart:
        headers["Content-Type"], body = "application/json", JSONRenderer().render(data)
    else:
        headers["Content-Type"], body = MULTIPART_CONTENT, encode_multipart(BOUNDARY, data)
    headers |= {"Accept-Encoding": "gzip"} | ({"Content-Length": str(len(body))} if body else {})
    lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    return raw_request(address, lines.encode(), route.method.encode()) + body
