"""The pages on which entries are made and changed."""

from django.urls import reverse

from clubs.models import Player
from games.models import Bot
from tests.support import factories, tournaments
from tests.support.factories import Reader
from tournaments.entries import actions
from tournaments.history.loading import History


def test_namesakes_are_told_apart(organiser, club):
    tournament = tournaments.people_tournament(0, club=club)
    factories.make_player(club, "Jean Martin")
    second = factories.make_team(club, "Jean Martin", "Odile").a
    assert "has played with Odile" in organiser.get("tournament-desk", tournament)
    assert f'value="Jean Martin #{second.pk}"' in organiser.html

    text = organiser.post("tournament-desk", tournament, player1="Jean Martin", player2="Zoé")
    assert "Several players are called Jean Martin" in text
    team = {"player1": f"Jean Martin #{second.pk}", "player2": "Odile", "player2_is_new": "on"}
    organiser.post("tournament-desk", tournament, **team)
    assert second in tournament.entries.get().players
    assert Player.objects.filter(name="Odile").count() == 2


def test_a_near_name_is_pointed_out(organiser, club):
    tournament = tournaments.people_tournament(0, "melee", club)
    factories.make_player(club, "Hélène Dupré")
    text = organiser.post("tournament-desk", tournament, player1="Helene Dupre")
    assert "If you meant Hélène Dupré, merge" in text
    organiser.post("tournament-desk", tournament, player1="Loïc Tanguy")
    text = organiser.post("tournament-desk", tournament, player1="Loic Tanguy")
    assert "If you meant Loïc Tanguy, who is already entered, remove" in text


def test_check_in(organiser, club):
    tournament = tournaments.people_tournament(3, club=club, check_in=True)
    assert "Check the entries in" in organiser.get("tournament-control", tournament)
    organiser.post("entry-check-in", tournament.entries.first(), checked_in="yes")
    organiser.post("tournament-desk", tournament, player1="Y", player2="Z", checked_in="on")
    assert "2 entries have not checked in" in organiser.get("tournament-control", tournament)
    assert "Checked in: 4 of 4" in organiser.post("tournament-check-in", tournament)


def test_a_new_seeding_number_makes_the_others_move(organiser, club):
    tournament = tournaments.people_tournament(4, club=club)
    a, b, c, d = (entry.pk for entry in tournaments.entries_of(tournament))
    typed = {f"seed{a}": 3, f"seed{b}": 2, f"seed{c}": 3, f"seed{d}": 2}
    organiser.post("tournament-seeding", tournament, **typed)
    assert list(History.of(tournament).entries) == [d, b, c, a]


def test_editing_an_entry(organiser, running):
    one, two = tournaments.entries_of(running)[:2]
    changes = {"name": "Aces", "pinned_table": 4, "skips": [2], "starting_score": "0.5"}
    assert "Table 4 Skips round 2" in organiser.post("entry-edit", one, **changes)
    one.refresh_from_db()
    assert (one.name, one.starting_score) == ("Aces", 0.5)
    assert "That table is kept for Aces" in organiser.post("entry-edit", two, pinned_table=4)


def test_leaving_and_coming_back(organiser, running):
    entry = running.entries.first()
    assert "Withdraw it instead" in organiser.post("entry-remove", entry)
    assert "by forfeit" in organiser.get("entry-withdraw", entry)
    organiser.post("entry-withdraw", entry)
    assert "Team 1 Forfeit Team 2" in organiser.get("tournament-control", running)
    assert "Team 1 is back" in organiser.post("entry-reinstate", entry)
    text = organiser.post("entry-replace", entry, leaving=entry.team.a_id, coming="Zoé")
    assert "B 1 & Zoé" in text


def test_a_renewed_link_replaces_the_old(organiser, visitor, running):
    entry = running.entries.first()
    old = entry.private_path
    text = organiser.post("entry-renew", entry)
    entry.refresh_from_db()
    assert entry.private_path in text
    assert entry.private_path in organiser.get("tournament-links", running)
    gone = visitor.client.get(old)
    assert gone.status_code == 404
    assert b"Ask the organiser" in gone.content


def test_registering_twice_leads_to_the_same_link(visitor, club):
    tournament = tournaments.people_tournament(0, club=club, self_registration=True)
    for _ in range(2):
        visitor.post("tournament-register", tournament, player1="Ann", player2="Bea")
        assert visitor.response.request["PATH_INFO"] == tournament.entries.get().private_path
    stranger = Reader()
    text = stranger.post("tournament-register", tournament, player1="Ann", player2="Bea")
    assert "Ann is already entered" in text
    assert tournament.entries.get().token not in stranger.html


def test_registration_gives_no_hidden_name_away(visitor, db):
    club = factories.make_club(name_display="hidden")
    tournament = tournaments.people_tournament(1, club=club, self_registration=True)
    visitor.get("tournament-register", tournament)
    assert "A 1" not in visitor.html
    text = visitor.post("tournament-register", tournament, player1="A 1", player2="Bea")
    assert "You are registered" in text
    assert club.players.filter(name="A 1").count() == 2


def test_registration_is_closed_and_throttled(visitor, club, monkeypatch):
    closed = tournaments.people_tournament(0, club=club)
    text = visitor.post("tournament-register", closed, player1="Ann", player2="Bea")
    assert "Registration is closed" in text
    limit = actions.REGISTRATIONS
    monkeypatch.setattr(actions, "REGISTRATIONS", type(limit)("one", 1, limit.per))
    tournament = tournaments.people_tournament(0, "melee", club, self_registration=True)
    visitor.post("tournament-register", tournament, player1="Ann")
    assert "Too many attempts" in visitor.post("tournament-register", tournament, player1="Bea")
    assert (closed.entries.count(), tournament.entries.count()) == (0, 1)


def test_an_author_enters_and_withdraws_a_bot(club):
    tournament, user = tournaments.bot_tournament((), club), factories.make_user()
    author = Reader(user)
    assert "You have no bot" in author.get("tournament-register", tournament)
    version = factories.house("steady")
    Bot.objects.filter(pk=version.bot_id).update(owner=user)
    assert "is entered" in author.post("tournament-register", tournament, bot=version.pk)
    assert "has withdrawn" in author.post("entry-withdraw", tournament.entries.get())
    assert tournament.entries.get().withdrawn


def test_codes_that_no_phone_could_open_carry_a_warning(organiser, club, settings):
    tournament = tournaments.people_tournament(2, club=club, self_registration=True)
    pages = [("tournament-control", tournament), ("tournament-links", tournament)]
    for page in [*pages, ("entry-edit", tournament.entries.first())]:
        settings.SITE_URL = "http://127.0.0.1:8000"
        assert "only on this computer" in organiser.get(*page)
        settings.SITE_URL = "http://hall.example"
        text = organiser.get(*page)
        assert "http://hall.example/" in text
        assert "only on this computer" not in text


def test_a_field_of_over_a_thousand_can_be_seeded_by_hand(organiser, club):
    tournament = tournaments.people_tournament(1001, "melee", club)
    order = list(tournament.entries.order_by("-pk").values_list("pk", flat=True))
    typed = {f"seed{pk}": place for place, pk in enumerate(order, 1)}
    saved = organiser.client.post(reverse("tournament-seeding", args=[tournament.pk]), typed)
    assert saved.status_code == 302 and list(History.of(tournament).entries) == order
