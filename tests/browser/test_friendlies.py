import pytest
from playwright.sync_api import expect

from club_year.friendlies.actions import record_friendly
from clubs.models import Player
from sixtyfive.workers.work import drain
from tests.support.factories import make_club, make_user
from tests.support.tournaments import NS_WINS


@pytest.mark.slow
def test_a_friendly_between_two_phones(visit):
    club = make_club()
    member = make_user("ann", club, "member")
    Player.objects.create(club=club, name="Ann Aubry", user=member)
    sides = ["Ann Aubry", "Bob Blanc"], ["Chloé Valet", "Didier Roux"]
    record_friendly(make_user(club=club), club, *sides, NS_WINS)
    drain()

    phone = visit(f"/clubs/{club.pk}/friendlies/", user=member, width=360, height=640)
    phone.get_by_role("link", name="Record a friendly").click()
    for name in ("Bob Blanc", "Didier Roux"):
        phone.get_by_role("button", name=name).click()
    phone.get_by_label("West").fill("chloe valet")
    phone.get_by_role("button", name="Go on to the score").click()
    phone.get_by_role("link", name="No, it is Chloé Valet").click()
    phone.get_by_role("link", name="Use the fairest pairs").click()
    for deal in (1, 2):
        phone.locator(f"[name=ns{deal}]").fill("42")
    phone.reload()
    phone.locator("[name=ns3]").fill("35")
    phone.get_by_role("button", name="Save the result").click()

    other = visit(phone.locator("#confirm-link").get_attribute("href"), width=360, height=640)
    expect(other.get_by_text("by 5 to 0")).to_be_visible()
    other.get_by_role("button", name="Confirm").dblclick()
    expect(other.get_by_text("The match is confirmed.")).to_be_visible()
    drain()
    expect(phone.locator("#gains tbody tr")).to_have_count(4)
    assert (club.matches.count(), club.players.count()) == (2, 4)
