"""Score sheets in a real browser: with the keyboard, without JavaScript, and on a phone."""

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from tests.support import factories, tournaments
from tests.support.browser import follow, press, tab_through, too_wide, type_slip
from tournaments.rounds.actions import pair_next_round


@pytest.fixture
def tournament(transactional_db):
    tournament = tournaments.people_tournament(4, seeding="hand")
    pair_next_round(None, tournament, [((a.pk,), (b.pk,)) for a, b in in_pairs(tournament)])
    return tournament


@pytest.fixture
def organiser(tournament):
    return factories.make_user(club=tournament.club)


def in_pairs(tournament):
    one, two, three, four = tournaments.entries_of(tournament)
    return [(one, two), (three, four)]


def sheet_url(tournament):
    return reverse("match-score", args=[tournaments.unplayed(tournament)[0].pk])


def test_the_sheet_adds_up_as_it_is_typed(visit, tournament, organiser):
    page = visit(url := sheet_url(tournament), user=organiser)
    page.get_by_label("Deal 1, Team 1").focus()
    page.keyboard.type("63\n")
    expect(page.get_by_text("Check the marked deal")).to_be_visible()
    page.keyboard.type("41\n30\n45\n")
    expect(page.get_by_label("Deal 2, Team 2")).to_have_attribute("placeholder", "35")
    expect(page.locator("[data-total]").nth(2)).to_have_text("4–1")
    page.keyboard.type("33")
    expect(page.get_by_text("The match is over: Team 1 won.")).to_be_visible()
    expect(page.get_by_label("Deal 5, Team 1")).to_be_hidden()
    page.keyboard.press("Enter")
    expect(page.get_by_text("Table 1: Team 1 beat Team 2 by 5 to 1.")).to_be_visible()

    page.goto(url)
    page.get_by_label("Deal 4, Team 2").fill("33")
    expect(page.get_by_label("Deal 4, Team 1")).to_have_value("")
    expect(page.locator("[data-total]").nth(3)).to_have_text("4–2")


def test_a_refused_slip_is_mended_from_the_keyboard(visit, tournament, organiser):
    page = visit(reverse("round-scores", args=[tournament.pk, 1]), user=organiser)
    type_slip(page, 2, 7, 3)
    expect(page.get_by_role("alert")).to_contain_text("7 to 3 is impossible")
    expect(page.locator("#ns-name")).to_have_text("Team 3")
    expect(page.get_by_label("NS victory points")).to_be_focused()
    page.keyboard.type("5\n\n")
    expect(page.get_by_text("Table 2: Team 3 beat Team 4 by 5 to 3.")).to_be_visible()
    type_slip(page, 1, 0, 5)
    expect(page.get_by_role("button", name="Pair round 2")).to_be_visible()


def test_scores_are_entered_without_javascript(visit, tournament, organiser):
    page = visit(sheet_url(tournament), user=organiser, java_script_enabled=False)
    page.get_by_label("Deal 1, Team 1").fill("41")
    page.get_by_label("Deal 2, Team 2").fill("20")
    press(page, "Add up")
    expect(page.get_by_label("Deal 2, Team 1")).to_have_attribute("placeholder", "45")
    expect(page.locator("[data-total]").nth(1)).to_have_text("4–0")
    page.get_by_label("Deal 3, Team 1").fill("36")
    page.get_by_label("Deal 3, Team 1").press("Enter")
    expect(page.get_by_text("Table 1: Team 1 beat Team 2 by 5 to 0.")).to_be_visible()

    follow(page, "Enter the scores")
    expect(page.get_by_label("Table", exact=True)).to_be_focused()
    tab_through(page, "2", "4", "5")
    expect(page.get_by_text("Table 2: Team 4 beat Team 3 by 5 to 4.")).to_be_visible()


def test_a_team_registers_plays_and_confirms_on_a_phone(visit):
    tournament = tournaments.people_tournament(1, self_registration=True, planned_rounds=1)
    (rivals,) = tournaments.entries_of(tournament)
    phone = visit(reverse("tournament-register", args=[tournament.pk]), width=360)
    phone.get_by_label("Player 1").fill("Hélène Dupré")
    phone.get_by_label("Player 2").fill("Jean-Noël Le Goff")
    phone.get_by_label("Team name").fill("<b>Atout</b>")
    press(phone, "Register")
    expect(phone.get_by_text("Your table will appear here")).to_be_visible()

    pair_next_round(None, tournament)
    refresh(phone)
    expect(phone.locator(".own-round")).to_contain_text("Table 1")
    expect(phone.locator(".own-round")).to_contain_text("Team 1")
    follow(phone, "Report the result")
    expect(phone.get_by_label("Team 1", exact=True)).to_have_attribute("inputmode", "numeric")
    assert too_wide(phone) == []
    phone.get_by_label("<b>Atout</b>", exact=True).fill("5")
    phone.get_by_label("Team 1", exact=True).fill("2")
    press(phone, "Send the result")
    expect(phone.get_by_text("It counts once")).to_be_visible()

    other = visit(rivals.private_path, width=360)
    other.goto(reverse("match-slip", args=[tournaments.unplayed(tournament)[0].pk]))
    expect(other.get_by_text("<b>Atout</b> beat Team 1 by 5 to 2.")).to_be_visible()
    press(other, "Confirm")
    expect(other.locator("#own-rank")).to_contain_text("Final place: 2 of 2")
    refresh(phone)
    expect(phone.locator("#own-rank")).to_contain_text("Final place: 1 of 2")


def refresh(page):
    """Spares the test the wait for the next poll."""
    page.evaluate("document.dispatchEvent(new Event('live:refresh'))")
