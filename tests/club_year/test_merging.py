import pytest

from club_year.people.actions import merge_players, undo_merge
from clubs.models import Team
from common.errors import Conflict, Invalid
from games.models import Match
from ratings.rankings.lookup import player_ratings
from sixtyfive.workers.work import drain
from tests.support.factories import make_club, make_people_match, make_player, make_team, make_user
from tests.support.tournaments import add_entry, people_tournament, play_round
from tournaments.access import entries_of, matches_played_by
from tournaments.entries.changes import replace_player
from tournaments.models import Entry

pytestmark = pytest.mark.django_db


@pytest.fixture
def club():
    return make_club()


def evening(club, name, format="swiss"):
    """One round of a tournament that the new player `name` is in."""
    tournament = people_tournament(3, format, club, planned_rounds=2)
    player = make_player(club, name)
    entry = add_entry(None, tournament, [player] if format == "melee" else [player, "Bo Li"])
    play_round(tournament)
    return player, entry


def stored():
    entries = Entry.objects.order_by("pk").values_list("team", "player")
    return list(entries), list(Match.objects.order_by("pk").values_list("ns", "ew"))


def ratings(club):
    drain()
    return player_ratings(list(club.players.filter(merged_into=None)))


@pytest.mark.parametrize("format", ["swiss", "melee"])
def test_a_merge_moves_everything_and_its_undo_restores_it(club, format):
    (target, _), (source, _) = evening(club, "Hélène", format), evening(club, "Helene", format)
    source.user = account = make_user(club=club)
    source.save()
    before = stored(), ratings(club)
    merge = merge_players(None, source, target)
    assert (entries_of(target).count(), matches_played_by(target).count()) == (2, 2)
    assert not entries_of(source).exists() and not matches_played_by(source).exists()
    assert account.players.get() == target
    assert ratings(club)[target.pk] != before[1][target.pk]
    undo_merge(None, merge)
    assert (stored(), ratings(club)) == before
    assert account.players.get() == source
    with pytest.raises(Conflict, match="already been undone"):
        undo_merge(None, merge)


def test_undo_returns_the_rounds_played_since(club):
    (target, _), (source, entry) = evening(club, "Hélène"), evening(club, "Helene")
    merge = merge_players(None, source, target)
    play_round(entry.tournament)
    undo_merge(None, merge)
    assert (matches_played_by(source).count(), matches_played_by(target).count()) == (2, 1)


def test_undo_leaves_what_the_target_played_for_the_same_entry(club):
    target, entry = evening(club, "Hélène")
    replace_player(None, entry, target, source := make_player(club, "Helene"))
    play_round(entry.tournament)
    before = stored()
    undo_merge(None, merge_players(None, source, target))
    assert stored() == before


def test_merges_are_undone_in_reverse_order(club):
    a, b, c = (evening(club, name)[0] for name in "abc")
    before = stored()
    first, second = merge_players(None, a, b), merge_players(None, b, c)
    with pytest.raises(Conflict, match="Undo that merge first"):
        undo_merge(None, first)
    with pytest.raises(Conflict, match="has been merged"):
        merge_players(None, c, a)
    undo_merge(None, second)
    undo_merge(None, first)
    assert stored() == before


def test_two_people_cannot_be_merged(club):
    player, _entry = evening(club, "Hélène")
    with pytest.raises(Conflict, match="Both are entered in Evening"):
        merge_players(None, player, club.players.get(name="A 1"))
    match = make_people_match(make_team(club), make_team(club))
    for other in match.ns.b, match.ew.a:
        with pytest.raises(Conflict, match="two people"):
            merge_players(None, match.ns.a, other)
    for other in player, make_player(make_club()):
        with pytest.raises(Invalid):
            merge_players(None, player, other)


def test_the_page_suggests_lookalikes(club, client):
    older, newer = make_player(club, "Hélène Dupré"), make_player(club, "DUPRE Helene")
    make_player(club, "Hélène Martin")
    client.force_login(make_user(club=club))
    assert client.get(f"/clubs/{club.pk}/merges/").context["pairs"] == [(newer, older)]


def test_a_player_merged_while_a_request_waited_is_not_entered(club):
    twice, kept = make_player(club, "Helene"), make_player(club, "Hélène")
    as_the_request_read_it = club.players.get(pk=twice.pk)
    merge_players(None, twice, kept)
    with pytest.raises(Invalid, match="no player"):
        add_entry(None, people_tournament(0, club=club), [as_the_request_read_it, "Bo Li"])


def test_a_link_to_a_merged_players_pair_leads_to_the_pair_that_has_its_matches(client, club):
    (source, entry), middle, target = evening(club, "a"), make_player(club), make_player(club)
    old, unused = entry.team, Team.of(source, make_player(club))
    first, second = merge_players(None, source, middle), merge_players(None, middle, target)
    entry.refresh_from_db()
    assert target in entry.team.players
    assert client.get(f"/teams/{old.pk}/").url == f"/teams/{entry.team_id}/"
    rival = entry.tournament.entries.exclude(pk=entry.pk).first().team_id
    old_record, record = (
        client.get(f"/api/v1/teams/{team}/versus/{rival}/").json()
        for team in (old.pk, entry.team_id)
    )
    assert old_record == record
    assert client.get(f"/teams/{unused.pk}/").status_code == 200
    undo_merge(None, second)
    undo_merge(None, first)
    assert client.get(f"/teams/{old.pk}/").status_code == 200
