"""Chromium against a live site. Any console error, missing asset or outside request fails."""

import os
import shutil
import socket
import threading
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.browser import PATIENCE_MS, Visits
from tests.support.commands import BROWSERS
from tests.support.seeds import fixed_seeds  # noqa: F401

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
