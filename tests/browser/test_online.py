"""Four browsers at one table, behind the real web server."""

import re

import pytest
from playwright.sync_api import expect

from games.models import Table
from tests.browser.conftest import Visits
from tests.fronting import front  # noqa: F401
from tests.online import NAMES
from tests.serving import wait_for

# The pauses that let people see a trick would make the match last a minute.
NO_PAUSES = """const setTimer = window.setTimeout;
window.setTimeout = (run, wait, ...rest) =>
  setTimer(run, [450, 1400, 3000].includes(wait) ? 0 : wait, ...rest);"""


@pytest.fixture
def visit(front, chromium):  # noqa: F811
    visits = Visits(chromium, front.url)
    yield visits
    assert visits.close() == []


def phone(visit, path):
    page = visit(width=360, height=640)
    page.add_init_script(NO_PAUSES)
    page.goto(path)
    return page


def play(pages, cards):
    for _ in range(cards):
        table = Table.objects.get()
        pages[table.turn].locator("button.pc:enabled").first.dispatch_event("click")
        wait_for(lambda at=table.position: Table.objects.get().position > at, every=0.02)


def test_four_phones_play_a_match_and_one_drops_out_and_returns(visit, tmp_path):
    opener = phone(visit, "/tables/new/")
    opener.get_by_label("A single deal").check()
    opener.get_by_role("button", name="Open a table").click()
    link = opener.locator("#secret-link").input_value()
    pages = {"N": opener, **{seat: phone(visit, link) for seat in "ESW"}}
    for seat, page in pages.items():
        page.get_by_label("Your name").fill(NAMES[seat])
        page.locator(f"button[name=sit][value={seat}]").click()
        expect(page.get_by_label("Your name")).to_have_count(0)
        opener.screenshot(path=tmp_path / f"seated-{seat}.png")
    play(pages, 6)

    turn = Table.objects.get().turn
    page = pages[turn]
    expect(page).to_have_title(re.compile("Your turn"))
    expect(page.locator("button.pc:enabled").first).to_be_visible()
    page.screenshot(path=tmp_path / "playing.png")
    for part in (".tally", ".felt", ".narration", "[data-part=last-trick]"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name="Last trick").click()
    expect(page.locator(".trick .pc")).to_have_count(4)

    own_link = page.locator("#secret-link").input_value()
    page.goto("/rules/")
    other = next(page for seat, page in pages.items() if seat != turn)
    expect(other.locator(f"[data-seat={turn}]")).to_contain_text("away")
    pages[turn] = phone(visit, own_link)
    expect(other.locator(f"[data-seat={turn}]")).not_to_contain_text("away")
    play(pages, 42)

    table = Table.objects.get()
    winner = pages["N" if table.ns_score else "E"]
    expect(winner.get_by_role("heading", name="You win the match!")).to_be_visible()
    winner.screenshot(path=tmp_path / "over.png")
    winner.get_by_role("button", name="Play a rematch").click()
    expect(winner.get_by_role("button", name="Get up")).to_be_visible()
    expect(pages["W"].get_by_text("waiting for a rematch")).to_be_visible()
    pages["W"].get_by_role("link", name="Replay and review").click()
    expect(pages["W"].locator(".felt .pc")).to_have_count(48)
