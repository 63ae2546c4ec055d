"""An organiser takes an evening to another club, on a phone."""

from playwright.sync_api import expect

from sixtyfive.workers.work import drain
from tests.support import tournaments
from tests.support.browser import faults, follow, press
from tests.support.evening import Evening
from tests.support.factories import make_club, make_player, make_user
from tournaments.rounds.actions import pair_next_round


def test_an_archive_is_downloaded_previewed_and_imported(visit):
    evening, club = Evening("swiss", 5).play(), make_club("Hosted")
    known = [make_player(club, name) for name in ("Ann 1", "Ann 1", "Bob 2")]
    page = visit(f"/tournaments/{evening.pk}/control/", make_user(admin=True), width=360)
    with page.expect_download() as download:
        follow(page, "Archive, for another club or site")
    page.goto(f"/clubs/{club.pk}/settings/")
    follow(page, "Import a tournament")
    page.get_by_label("The tournament’s archive").set_input_files(download.value.path())
    press(page, "Preview")
    page.get_by_label(f"Ann 1 (#{known[1].pk})").check()
    assert faults(page) == []
    press(page, "Import")
    expect(page.get_by_role("heading", level=1)).to_have_text("Thursday")
    assert club.tournaments.get().entries.filter(team__a=known[1]).exists()


def test_on_a_phone_the_saved_page_of_bots_has_each_interval_on_one_small_line(visit, client):
    tournament = tournaments.bot_tournament()
    pair_next_round(None, tournament)
    drain()
    saved = client.get(f"/tournaments/{tournament.pk}/results.html", HTTP_ACCEPT_LANGUAGE="fr")
    page = visit("about:blank", width=360)
    page.set_content(saved.text)
    intervals = page.locator("td .under").all()
    assert len(intervals) == tournament.entries.count()
    assert all(interval.bounding_box()["height"] < 20 for interval in intervals)
