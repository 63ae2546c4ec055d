from playwright.sync_api import expect

from tests.support.factories import make_club, make_user

OPTIONS = ("planned_rounds", "double", "qualifiers", "third_place")
SHOWN = {
    "swiss": {"planned_rounds"},
    "round_robin": {"planned_rounds", "double"},
    "knockout": {"third_place"},
    "double_elimination": set(),
    "pools": {"double", "qualifiers", "third_place"},
}


def test_the_form_shows_the_options_of_the_chosen_format_without_javascript(visit):
    club = make_club()
    path = f"/clubs/{club.pk}/tournaments/new/"
    page = visit(path, user=make_user(club=club), width=360, java_script_enabled=False)
    page.get_by_text("More options").click()
    for format, shown in SHOWN.items():
        page.locator(f"[name=format][value={format}]").check()
        assert {name for name in OPTIONS if page.locator(f"[name={name}]").is_visible()} == shown
        expect(page.locator(".tiebreaks [data-option]:visible")).to_have_count(1)
