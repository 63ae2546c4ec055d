"""Penalties, prizes, clubs, the takings and seasons, on figures that can be checked by hand."""

from decimal import Decimal

import pytest
from django.urls import reverse

from club_year.seasons.actions import create_season
from common.errors import Conflict, Invalid
from tests.support import factories
from tests.support.evening import Evening, concours, points_of
from tournaments.desk.actions import adjust_points, give_place, remove_adjustment, set_prizes
from tournaments.entries.attendance import withdraw
from tournaments.entries.changes import update_entry
from tournaments.ranking.prizes import Prize, award

pytestmark = pytest.mark.django_db


def played(**options):
    """The entries have 300, 220, 260 and 260 points."""
    evening = concours(planned_rounds=1, **options)
    evening.pair((1, 2), (3, 4))
    evening.score(1, 300)
    evening.score(3, 260)
    return evening


def read(evening, route, user=None):
    return factories.api_client(user).get(f"/api/v1/tournaments/{evening.pk}/{route}/").json()


def test_level_entries_share_the_prizes_of_their_places():
    prizes = [Prize(Decimal(60)), Prize(Decimal(30), "Ham"), Prize(Decimal(20)), Prize(None, "Jam")]
    awards = award(prizes, {7: 1, 8: 2, 9: 2, 5: 2, 6: 5})
    assert [(won.entries, won.amount, won.items) for won in awards] == [
        ((7,), 60, ()),
        ((8, 9, 5), Decimal("16.66"), ("Ham", "Jam")),
    ]


def test_a_penalty_moves_an_entry_and_everyone_sees_why(client):
    evening = played()
    adjust_points(None, evening.entry(1), -50, "Late <b>")
    assert (points_of(evening), evening.ranks) == ([250, 220, 260, 260], [3, 4, 1, 1])
    assert (
        "Penalty of 50 (Late &lt;b&gt;)" in client.get(evening.tournament.get_absolute_url()).text
    )
    client.force_login(factories.make_user(club=evening.club))
    log = client.get(reverse("club-audit", args=[evening.club.pk])).text
    assert "was given a penalty of 50: Late" in log
    remove_adjustment(None, evening.entry(1), evening.entry(1).adjustments[0]["id"])
    assert evening.ranks == [1, 4, 2, 2]
    with pytest.raises(Invalid, match="Give a reason"):
        adjust_points(None, evening.entry(1), 5, " ")
    with pytest.raises(Conflict, match="bracket is drawn"):
        adjust_points(None, Evening("knockout").play(1).entry(1), 5, "Kind")


def test_the_results_as_text():
    evening = played(affiliation_best=1, venue="Hall")
    for number, club in enumerate(["St-Étienne", "st etienne", "Lyon", ""], 1):
        update_entry(None, evening.entry(number), affiliation=club)
    set_prizes(None, evening.tournament, [Prize(Decimal(50), "Cup"), Prize(Decimal(25))])
    assert read(evening, "summary")["text"].splitlines()[2:] == [
        "",
        "Final standings (entries: 4)",
        "1. Ann 1 & Bob 1 (St-Étienne), 300 points – €50 + Cup",
        "2. Ann 3 & Bob 3 (Lyon), 260 points – €12.50 each",
        "2. Ann 4 & Bob 4, 260 points – €12.50 each",
        "4. Ann 2 & Bob 2 (st etienne), 220 points",
        "",
        "Clubs",
        "1. St-Étienne, 300 points",
        "2. Lyon, 260 points",
    ]


def test_the_list_says_which_tiebreak_decides_a_prize_and_offers_to_share(client):
    evening = concours(planned_rounds=2, tiebreaks=["buchholz"], size=6)
    evening.pair((1, 2), (3, 4), (5, 6))
    for number, points in (1, 300), (3, 320), (5, 270):
        evening.score(number, points)
    evening.pair((1, 5), (3, 6), (2, 4))
    for number, points in (1, 300), (3, 280), (2, 265):
        evening.score(number, points)
    assert points_of(evening)[0] == points_of(evening)[2] == 600
    set_prizes(None, evening.tournament, [Prize(Decimal(60)), Prize(Decimal(30))])
    ranks, before = evening.ranks, read(evening, "prizes")
    assert [won["amount"] for won in before["awards"]] == ["60.00", "30.00"]
    assert [one["placed_by"] for one in before["level"]] == [["buchholz", "buchholz"]]

    page, button = (
        reverse(f"tournament-{n}", args=[evening.pk]) for n in ("prizes", "share-prizes")
    )
    text = client.get(page).text
    assert "Level with Ann 3 &amp; Bob 3. Placed by Buchholz" in text and button not in text
    client.force_login(factories.make_user(club=evening.club))
    for address in page, reverse("tournament-control", args=[evening.pk]):
        assert button in client.get(address).text
    assert client.post(button, {"share": "yes"}, follow=True).text.count("€45 each") == 2
    assert evening.ranks == ranks
    client.post(button, {"share": "no"})
    assert read(evening, "prizes") == before

    set_prizes(None, evening.tournament, [Prize(Decimal(60))])
    assert "Level with" in client.get(page).text
    set_prizes(None, evening.tournament, [Prize(Decimal(60))] * 2)
    assert not any(text in client.get(page).text for text in ("Level with", button))


def test_the_takings():
    evening = Evening(size=5, capacity=3, fee="7.50")
    for number in 1, 2, 5:
        update_entry(None, evening.entry(number), paid=True)
    withdraw(None, evening.entry(2))
    takings = read(evening, "takings", factories.make_user(club=evening.club))
    assert evening.numbers(takings["owing"]) == (3, 4)
    assert [takings[sum] for sum in ("taken", "owed", "to_refund")] == ["22.50", "15.00", "15.00"]
    give_place(None, evening.entry(5))
    assert len(evening.rows) == 5


@pytest.mark.parametrize("format", ["swiss", "knockout", "double_elimination", "pools"])
@pytest.mark.parametrize("keep_apart", [False, True])
def test_clubmates_do_not_meet_in_round_1(format, keep_apart):
    evening = Evening(format, 8, keep_apart=keep_apart)
    clubs = dict(enumerate("ABCDABCD" if format == "swiss" else "ABCDDCBA", 1))
    for number, club in clubs.items():
        update_entry(None, evening.entry(number), affiliation=club)
    assert any(clubs[a] == clubs[b] for a, b in evening.pair()) != keep_apart


@pytest.mark.parametrize(
    ("adds_up", "by", "totals"),
    [
        ("points", "player", [410, 410, 410, 410, 390]),
        ("points", "pair", [410, 410, 390, 350]),
        ("averages", "pair", [70, 65, 65, 60]),
        ("places", "pair", [43, 37, 36, 30]),
    ],
)
def test_a_season_adds_up_points_or_averages(client, adds_up, by, totals):
    long = played()
    short = concours(club=long.club, deals_per_match=4, planned_rounds=1)
    short.pair((1, 3), (2, 4))
    short.score(1, 110)
    short.score(4, 130)
    tournaments = [long.tournament, short.tournament]
    season = create_season(
        None, long.club, name="Winter", tournaments=tournaments, adds_up=adds_up, by=by
    )
    rows = client.get(f"/api/v1/seasons/{season.pk}/standings/").json()["results"]
    assert [row["total"] for row in rows][: len(totals)] == totals
    assert rows[0]["name"] in client.get(season.get_absolute_url()).text.replace("&amp;", "&")


def test_a_list_fills_the_desk():
    evening = Evening(size=0, capacity=1)
    api = factories.api_client(factories.make_user(club=evening.club))
    url = f"/api/v1/tournaments/{evening.pk}/entries/"
    text = (
        "Joueur 1;Joueur 2;Club;Téléphone;E-mail;Payé;Remarque\n"
        "Zoé;Jo;Lyon;06 12;zoe@example.org;10,00 €;Table fixe\n"
        "Ana;Bo;;;;{};\n"
    )
    columns = ["player1", "player2", "affiliation", "contact", "ignore", "paid", "note"]
    unclear = {"text": text.format("à voir"), "columns": columns, "skip_rows": 1}
    assert "à voir" in str(api.post(f"{url}import/", unclear, format="json").json())
    api.post(f"{url}import/", {"text": text.format("non")}, format="json")
    names = ("affiliation", "contact", "note", "paid", "waiting")
    assert [[entry[name] for name in names] for entry in api.get(url).json()["results"]] == [
        ["Lyon", "06 12, zoe@example.org", "Table fixe", True, False],
        ["", "", "", False, True],
    ]


def test_exports_and_slips_show_points_and_nothing_else(client):
    evening = played()
    client.force_login(factories.make_user(club=evening.club))
    pages = [("results-export", "csv"), ("tournament-export", "csv"), ("print-slips", 1)]
    pages += [("round-scores", 1), ("tournament-wall",), ("tournament-entry", evening.ids[0])]
    urls = [reverse(name, args=[evening.pk, *more]) for name, *more in pages]
    for url in (*urls, evening.match(1).get_absolute_url(), evening.entry(1).private_path):
        text = client.get(url).text
        assert "victory" not in text.lower(), url
        assert "300" in text or "520" in text, url
