"""The organiser's choices when an evening goes off the script, from a laptop and a phone."""

from django.urls import reverse
from playwright.sync_api import expect

from tests.support import factories
from tests.support.browser import too_wide
from tests.support.evening import Evening


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_seats_and_substitutes_in_a_melee(visit, transactional_db):
    evening = Evening("melee", 5).play(1)
    ((first, second, *_),) = evening.pair()
    (resting,) = evening.byes()
    organiser = factories.make_user(club=evening.club)
    laptop = visit(reverse("entry-withdraw", args=[evening.entry(first).pk]), user=organiser)
    phone = visit(reverse("entry-withdraw", args=[evening.entry(second).pk]), user=organiser)
    phone.set_viewport_size({"width": 360, "height": 740})
    expect(phone.get_by_text(f"Ann {first} has no partner")).to_be_visible()
    expect(phone.get_by_label(f"Ann {resting}")).to_be_checked()
    expect(phone.get_by_text(f"forfeit by Ann {second}.")).to_be_visible()
    assert not too_wide(phone)

    laptop.get_by_label("Nobody").check()
    click(laptop, "Withdraw")
    expect(laptop.get_by_text(f"Ann {second} has no partner")).to_be_visible()
    laptop.goto(reverse("tournament-control", args=[evening.pk]))
    laptop.get_by_role("link", name="Give the seat").click()
    laptop.locator("main form button").click()
    expect(laptop.get_by_text("have swapped places")).to_be_visible()
    assert evening.tables()[0][0] == resting

    click(phone, "Withdraw")
    expect(phone.get_by_text("That entry is no longer free").first).to_be_visible()
    assert not evening.entry(second).withdrawn

    phone.goto(reverse("entry-replace", args=[evening.entry(resting).pk]))
    expect(phone.get_by_label("From which round?")).to_have_value("2")
    phone.get_by_label("Who takes the place?").fill("Zoé")
    click(phone, "Replace")
    expect(phone.get_by_text("Zoé is saved.")).to_be_visible()


def test_a_tie_is_announced_and_settled(visit, transactional_db):
    evening = Evening("pools", 3).play_to_a_tie()
    organiser = factories.make_user(club=evening.club)
    page = visit(reverse("tournament-settings", args=[evening.pk]), user=organiser)
    expect(page.get_by_label("Play a match for third place")).to_be_visible()
    page.goto(reverse("tournament-control", args=[evening.pk]))
    expect(page.get_by_text("Going on, in order of seeding")).to_be_visible()
    click(page, "Pair round 4")
    page.get_by_role("link", name="Choose the order").click()
    page.get_by_label("2. Goes on").select_option(label="Ann 3 & Bob 3")
    click(page, "Save")
    expect(page.get_by_text("Give each entry of one tie once").first).to_be_visible()
    page.get_by_label("3. Is out").select_option(label="Ann 2 & Bob 2")
    click(page, "Save")
    expect(page.get_by_text("is now Ann 1 & Bob 1 against Ann 3 & Bob 3.")).to_be_visible()
    expect(page.get_by_text("Going on, in the order chosen")).to_be_visible()
