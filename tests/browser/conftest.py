"""Chromium against a live site. Any console error, missing asset or outside request fails."""

import os
import shutil
import socket
import threading
from pathlib import Path

import pytest
from django.conf import settings
from django.test import Client
from playwright.sync_api import expect, sync_playwright

from tests.conftest import BROWSERS
from tests.seeds import fixed_seeds  # noqa: F401

PATIENCE_MS = 20_000
FEATURES_OFF = (
    # Each new window would start processes for a toolbar that nobody sees, doubling its cost.
    "InitialWebUI",
    "PreloadTopChromeWebUI",
    "SpareRendererForSitePerProcess",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxPopup",
    # Chromium reads only the last such list, so this repeats what matters of Playwright's.
    "AimEnabled",
    "AvoidUnnecessaryBeforeUnloadCheckSync",
    "DestroyProfileOnBrowserClose",
    "HttpsFirstBalancedModeAutoEnable",
    "HttpsUpgrades",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "PaintHolding",
    "PreconnectToSearch",
    "ThirdPartyStoragePartitioning",
)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if Path(__file__).parent in item.path.parents:
            item.add_marker(pytest.mark.browser)


@pytest.fixture(scope="package")
def chromium():
    """One browser for this folder, and no longer: Playwright's event loop hinders other tests."""
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Django mistakes that loop for asynchronous code of ours, and would refuse every query.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
        expect.set_options(timeout=PATIENCE_MS)
        browser = playwright.chromium.launch(
            executable_path=next(filter(None, map(shutil.which, BROWSERS))),
            chromium_sandbox=os.name != "posix" or os.getuid() != 0,
            args=["--disable-gpu", f"--disable-features={','.join(FEATURES_OFF)}"],
        )
        yield browser
        browser.close()


class Visits:
    """Opens pages, each in a browser profile of its own, and notes what goes wrong in them."""

    def __init__(self, browser, url):
        self.browser, self.url = browser, url
        self.problems, self.expected, self.contexts = [], [], []

    def __call__(self, path=None, user=None, width=1280, height=800, **options):
        """`options` are Playwright's: `java_script_enabled`, `color_scheme`, `locale`..."""
        options = {"locale": "en-GB", "reduced_motion": "reduce", **options}
        viewport = {"width": width, "height": height}
        context = self.browser.new_context(base_url=self.url, viewport=viewport, **options)
        context.set_default_timeout(PATIENCE_MS)
        self.contexts.append(context)
        if user:
            client = Client()
            client.force_login(user, "django.contrib.auth.backends.ModelBackend")
            name = settings.SESSION_COOKIE_NAME
            session = {"name": name, "value": client.cookies[name].value, "url": self.url}
            context.add_cookies([session])
        context.on("console", self._note_console)
        context.on("weberror", lambda failure: self.problems.append(str(failure.error)))
        context.on("request", self._note_request)
        page = context.new_page()
        if path:
            page.goto(path)
        return page

    def allow(self, *texts):
        """For a test that provokes an error, such as "status of 404" or "ERR_INTERNET"."""
        self.expected += texts

    def _note_console(self, message):
        if message.type == "error":
            self.problems.append(f"{message.text} ({message.location['url']})")

    def _note_request(self, request):
        if not request.url.startswith((f"{self.url}/", "data:", "blob:")):
            self.problems.append(f"Asked another host for {request.url}")

    def close(self):
        for context in self.contexts:
            context.close()
        return [p for p in self.problems if not any(text in p for text in self.expected)]


def let_requests_end(server):
    """A poll that is still reading could deadlock with the emptying of the database."""
    # Connections are taken in order, so once this one is closed every earlier one has its thread.
    with socket.create_connection((server.thread.host, server.thread.port)) as last:
        last.shutdown(socket.SHUT_WR)
        last.recv(1)
    for thread in threading.enumerate():
        if "process_request_thread" in thread.name:
            thread.join(PATIENCE_MS / 1000)


@pytest.fixture
def visit(live_server, transactional_db, chromium):
    """`page = visit("/rules/", user=organiser, width=360)`"""
    visits = Visits(chromium, live_server.url)
    yield visits
    problems = visits.close()
    let_requests_end(live_server)
    assert problems == []
