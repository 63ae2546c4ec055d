"""A teacher runs a small contest, from its creation to the export."""

import csv

import pytest
from playwright.sync_api import expect

from sixtyfive.workers.work import drain
from tests.support.bots import GREEDY, needs_sandbox, source
from tests.support.browser import too_wide
from tests.support.factories import house, make_club, make_user
from tournaments.contests import actions as submissions
from tournaments.models import Tournament

pytestmark = needs_sandbox


def join_and_submit(visit, link, name, path):
    page = visit(width=360)
    page.goto(link)
    page.get_by_label("User name").fill(name)
    for box in page.get_by_label("password").all():
        box.fill("a long class password")
    page.get_by_role("button", name="Create my account and join").click()
    expect(page.get_by_text("Beat <b>steady</b>.")).to_be_visible()
    expect(page.get_by_text("The organisers can read your source")).to_be_visible()
    page.get_by_label("File").set_input_files(path)
    page.get_by_role("button", name="Submit and check").click()
    expect(page.get_by_text("Version 1 is being checked")).to_be_visible()
    drain()
    expect(page.get_by_role("heading", name="Your entry is version 1")).to_be_visible()
    assert too_wide(page) == []
    return page


@pytest.mark.slow
def test_from_the_brief_to_the_export(visit, tmp_path, monkeypatch):
    monkeypatch.setattr(submissions, "HOUSE_DUPLICATES", {"random": 1})
    house("random"), house("steady")
    club = make_club()
    teacher = visit(f"/clubs/{club.pk}/tournaments/new/", user=make_user("teacher", club))
    teacher.get_by_role("link", name="Contest").click()
    teacher.get_by_label("Name").fill("Class")
    teacher.get_by_label("Brief").fill("Beat <b>steady</b>.")
    teacher.get_by_label("Deadline").fill("2099-06-01T18:00")
    teacher.get_by_label("Only the club's members can enter").check()
    teacher.get_by_label("Organisers can read the sources").check()
    teacher.get_by_label("Matches in the final").fill("4")
    teacher.get_by_role("button", name="Create the contest").click()
    teacher.get_by_role("button", name="Make a link by which a class joins").click()
    link = teacher.locator("#join-url").inner_text()

    (tmp_path / "first.py").write_text(source())
    ada = join_and_submit(visit, link, "ada", GREEDY)
    join_and_submit(visit, link, "bo", tmp_path / "first.py")
    ada.get_by_role("link", name="Watch the replays").click()
    ada.get_by_role("link", name="random").first.click()
    expect(ada.get_by_role("button", name="Next card")).to_be_visible()

    teacher.get_by_role("link", name="Close entries and start the final").click()
    teacher.get_by_role("button", name="Close entries and start the final").click()
    expect(teacher.get_by_text("The bots are playing round 1")).to_be_visible()
    drain()
    expect(teacher.get_by_text("The tournament is finished")).to_be_visible()
    with teacher.expect_download() as download:
        teacher.get_by_role("link", name="Results by author (CSV)").click()
    rows = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert [(row["Rank"], row["Author"]) for row in rows] == [("1", "ada"), ("2", "bo")]

    ada.goto(f"{visit.url}{Tournament.objects.get().get_absolute_url()}")
    expect(ada.get_by_role("columnheader", name="Chance of being first")).to_be_visible()
    assert too_wide(ada) == []
    ada.get_by_role("link", name="Your submissions").click()
    ada.get_by_role("button", name="Put it on the ladder").click()
    expect(ada.get_by_text("Class v1 (ada) now plays on the ladder.")).to_be_visible()
