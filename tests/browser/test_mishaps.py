"""Double clicks, reloads, pages left open and phones that have lost their place."""

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from common.listing import Search
from games.scoring.sheets import Sheet
from tests.support import factories, tournaments
from tests.support.lists import FOUND, NAMES
from tournaments.entries.changes import remove_entry, renew_link, update_entry
from tournaments.results.actions import record_result, report_result
from tournaments.rounds.actions import pair_next_round


def refresh(page):
    page.evaluate("document.dispatchEvent(new Event('live:refresh'))")


@pytest.fixture
def evening(transactional_db):
    tournament = tournaments.people_tournament(9, self_registration=True)
    return tournament, factories.make_user("marie", tournament.club)


def test_a_form_sent_again_without_javascript_acts_once(visit, evening):
    tournament, organiser = evening
    page = visit(f"/clubs/{tournament.club.pk}/seasons/new/", organiser, java_script_enabled=False)
    page.get_by_label("Name").fill("Winter")

    def send_twice(route):
        # As with a double click: the site gets both, and the browser shows the second answer.
        route.fetch(max_redirects=0)
        route.continue_()

    page.route("**/seasons/new/", send_twice)
    page.get_by_role("button", name="Create the season").click()
    expect(page.get_by_role("heading", name="Winter")).to_be_visible()
    assert tournament.club.seasons.count() == 1


def test_what_was_typed_outlives_a_lapsed_log_in(visit, evening):
    tournament, organiser = evening
    organiser.set_password("seven of spades")
    organiser.save()
    page = visit(f"/tournaments/{tournament.pk}/control/entries/", organiser)
    page.get_by_label("Player 1", exact=True).fill("Ann")
    page.get_by_label("Player 2", exact=True).fill("Bea")
    Session.objects.all().delete()
    refresh(page)
    expect(page.get_by_text("You have been logged out")).to_be_visible()
    page.keyboard.press("Enter")
    page.get_by_label("User name").fill("marie")
    page.get_by_label("Password").fill("seven of spades")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Send it again").click()
    expect(page.get_by_text("Ann & Bea is entered.")).to_be_visible()


def test_an_open_page_tells_what_has_happened(visit, evening):
    visit.allow("status of 404", "ERR_INTERNET_DISCONNECTED")
    one, other = tournaments.entries_of(evening[0])[:2]
    phone = visit(one.private_path, width=360)
    phone.context.set_offline(True)
    expect(phone.get_by_text("Connection lost")).to_be_visible()
    renew_link(None, one)
    phone.context.set_offline(False)
    expect(phone.get_by_text("This link has been replaced")).to_be_visible()
    expect(phone.get_by_text("Connection lost")).to_be_hidden()
    phone.goto(other.private_path)
    remove_entry(None, other)
    refresh(phone)
    expect(phone.get_by_text("This entry has been removed")).to_be_visible()


def test_a_phone_finds_its_table_and_keeps_the_score(visit, evening):
    tournament = evening[0]
    pair_next_round(None, tournament)
    match = tournaments.unplayed(tournament)[0]
    ours, theirs = (match.leg.pairing.places.get(side=side).entry for side in ("NS", "EW"))
    phone = visit(ours.private_path, width=360)
    phone.goto(tournament.get_absolute_url())
    phone.get_by_role("link", name="Your table").click()
    phone.get_by_role("link", name="Keep the score").click()
    phone.get_by_label(f"Deal 1, {ours}").fill("36")
    phone.get_by_label(f"Deal 2, {theirs}").fill("41")
    phone.reload()
    expect(phone.locator("[data-total]:visible")).to_have_text(["1–0", "1–2", ""])
    report_result(None, match, theirs, Sheet(victory_points=(0, 5)))
    phone.goto(ours.private_path)
    phone.get_by_role("link", name="That is wrong").click()
    expect(phone.get_by_label(f"Deal 2, {theirs}")).to_have_value("41")
    expect(phone.locator("#id_ew")).to_have_value("")


def test_a_score_is_corrected_with_no_hidden_error(visit, evening):
    tournament, organiser = evening
    pair_next_round(None, tournament)
    match = tournaments.unplayed(tournament)[0]
    record_result(None, match, Sheet(deals=((33, 32), (32, 33)), time_called=True, winner="NS"))
    page = visit(f"/tournaments/{tournament.pk}/control/", organiser, width=360)
    expect(page.get_by_text("decided by the extra deal")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.goto(f"/matches/{match.pk}/score/")
    page.get_by_label("Time was called").uncheck()
    page.locator("#id_ns").fill("3")
    page.locator("#id_ew").fill("5")
    page.get_by_role("button", name="Save the result").click()
    expect(page.get_by_role("alert")).to_contain_text("The deals add up to 1 to 1")
    page.get_by_role("button", name="Drop the deals and keep 3–5").click()
    expect(page.get_by_text("by 5 to 3.")).to_be_visible()


def test_the_filter_matches_as_the_site_does_and_finds_a_bye(visit, evening):
    tournament = evening[0]
    entries = tournaments.entries_of(tournament)
    for entry, name in zip(entries[1::2], NAMES, strict=True):
        update_entry(None, entry, name=name)
    sides = [(entry.pk,) for entry in entries]
    pair_next_round(
        None,
        tournament,
        [(sides[1], ()), (sides[0], sides[2]), *zip(sides[3::2], sides[4::2], strict=True)],
    )
    page = visit(f"/tournaments/{tournament.pk}/rounds/", width=360)
    for query in FOUND:
        page.get_by_role("searchbox").fill(query)
        shown = page.locator("[data-name]:visible").all_inner_texts()
        found = [name for name in NAMES if any(name in text for text in shown)]
        assert found == [name for name in NAMES if Search(query).matches(name)], query


def test_a_bracket_of_13_can_be_read_across_a_hall(visit, transactional_db):
    cup = tournaments.people_tournament(13, "knockout")
    pair_next_round(None, cup)
    wall = visit(f"/tournaments/{cup.pk}/wall/", width=1920, height=1080)
    wall.get_by_role("button", name="Pause").click()
    while not (bracket := wall.locator(".bracket:visible")).count():
        wall.get_by_role("button", name="Next").click()
    size = bracket.locator("p").first.evaluate("p => parseFloat(getComputedStyle(p).fontSize)")
    assert size >= 32 and bracket.bounding_box()["width"] > 1300
