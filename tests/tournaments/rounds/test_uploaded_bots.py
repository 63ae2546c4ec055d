"""Uploaded bots in tournaments."""

from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied

from common.errors import Conflict
from engine import MatchRecord, verify_record
from games.bots import queue
from games.bots.actions import disable_bot, update_bot
from games.bots.playing import play
from games.models import Match, SeatLog
from games.records import record_of
from ladder.actions import discard_version
from sixtyfive.workers.work import drain
from tests.support.bots import needs_sandbox, source
from tests.support.factories import api_client, house, make_club, make_user, queue_bot_match
from tests.support.serving import wait_for
from tests.support.uploads import logged_in, ready_version, team_of, upload
from tournaments.entries.actions import enter_bots
from tournaments.rounds import bot_matches
from tournaments.rounds.actions import pair_next_round
from tournaments.rounds.bot_matches import play_next_match
from tournaments.setup.actions import create_tournament

pytestmark = [pytest.mark.django_db, needs_sandbox]

BREAKS = source(move="print('private words', file=sys.stderr); 1 / 0")


@pytest.fixture
def organiser():
    return make_user(admin=True)


@pytest.fixture
def cup(organiser):
    options = {"kind": "bots", "format": "round_robin", "matches_per_pairing": 2, "target": 1}
    return create_tournament(organiser, make_club(), name="Cup", **options)


def play_out(organiser, cup):
    pair_next_round(organiser, cup)
    drain()
    cup.refresh_from_db()
    assert cup.is_finished
    matches = list(Match.objects.order_by("id"))
    for match in matches:
        verify_record(record_of(match))
    return matches


def test_who_may_partner_whom(organiser, cup):
    ada, bob = make_user(), make_user()
    mine, theirs = ready_version(ada), ready_version(bob, name="theirs")
    enter_bots(ada, cup, [mine, mine])
    enter_bots(ada, cup, [mine, house("steady")])
    enter_bots(organiser, cup, [theirs, house("random")])
    for actor in (ada, organiser):
        with pytest.raises(PermissionDenied):
            enter_bots(actor, cup, [mine, theirs])
    update_bot(bob, theirs.bot, open_to_partners=True)
    enter_bots(ada, cup, [mine, theirs])
    with pytest.raises(PermissionDenied):
        enter_bots(ada, cup, [theirs, theirs])
    update_bot(bob, theirs.bot, retired=True)
    for unplayable in (theirs, upload(bob, "1 / 0", "broken")):
        with pytest.raises(Conflict):
            enter_bots(bob, cup, [unplayable, unplayable])


def test_an_entry_keeps_its_version_through_new_ones_and_retirement(organiser, cup):
    author = make_user()
    entered = ready_version(author, source("print('first', file=sys.stderr)"))
    enter_bots(author, cup, [entered, entered])
    enter_bots(organiser, cup, [house("random")] * 2)
    ready_version(author, BREAKS)
    update_bot(author, entered.bot, retired=True)
    with pytest.raises(Conflict, match="Cup"):
        discard_version(author, entered)
    assert not any(match.forfeit for match in play_out(organiser, cup))
    assert set(SeatLog.objects.values_list("version", "log")) == {(entered.pk, "first\n")}


def test_with_both_sides_broken_the_first_to_fault_loses_and_the_tournament_ends(organiser, cup):
    for author in (make_user(), make_user()):
        enter_bots(author, cup, [ready_version(author, "1 / 0")] * 2)
    matches = play_out(organiser, cup)
    assert {(m.forfeit_seat, m.forfeit_reason, m.winner, m.attempts) for m in matches} == {
        ("N", "crash", "EW", 1)
    }


def test_a_disabled_bot_forfeits_without_being_run(organiser, cup):
    author = make_user()
    version = ready_version(author, BREAKS)
    enter_bots(author, cup, [version, version])
    enter_bots(organiser, cup, [house("random")] * 2)
    disable_bot(organiser, version.bot)
    assert "has disabled" in logged_in(organiser).get(f"/tournaments/{cup.pk}/control/").text
    pair_next_round(organiser, cup)
    drain()
    matches = list(Match.objects.all())
    assert {(bool(m.forfeit), m.forfeit_reason, m.rated) for m in matches} == {
        (True, "disabled", False)
    }
    page = logged_in(author).get(matches[0].get_absolute_url()).text
    assert "An admin has disabled" in page and "crashed" not in page
    assert {(log.problem["code"], log.log) for log in SeatLog.objects.all()} == {("disabled", "")}


def test_a_version_whose_files_were_deleted_forfeits_instead_of_failing():
    author = make_user()
    old, _ = ready_version(author), ready_version(author)
    discard_version(author, old)
    match = queue_bot_match(team_of(old))
    play_next_match()
    match.refresh_from_db()
    assert (match.status, match.forfeit, match.attempts) == ("finished", "NS", 1)
    assert (match.rated, match.forfeit_reason) == (False, "discarded")
    assert "have been deleted" in SeatLog.objects.first().message


@pytest.mark.django_db(transaction=True)
def test_a_slow_bot_outlasts_its_first_lease_and_its_match_is_played_once(monkeypatch):
    monkeypatch.setattr(queue, "LEASE", timedelta(seconds=1))
    match = queue_bot_match(team_of(ready_version(make_user())), target=1)
    row = Match.objects.filter(pk=match.pk)

    def outlast_the_lease(claimed):
        lapsed = claimed.lease_until + timedelta(milliseconds=1)
        wait_for(row.filter(lease_until__gt=lapsed).exists)
        with monkeypatch.context() as patch:
            patch.setattr(queue, "Now", lambda: lapsed)
            assert queue.requeue_lapsed() == 0
        return play(claimed)

    monkeypatch.setattr(bot_matches, "play", outlast_the_lease)
    assert play_next_match() and not play_next_match()
    match.refresh_from_db()
    assert (match.status, match.attempts, match.revision, match.forfeit) == ("finished", 1, 1, "")


def test_logs_and_records_wait_for_the_other_leg(client):
    author = make_user()
    version = ready_version(author, BREAKS)
    first = queue_bot_match(team_of(version), seed="same cards")
    queue_bot_match(first.ew, first.ns, seed="same cards")
    client.force_login(author, "django.contrib.auth.backends.ModelBackend")
    api = f"/api/v1/bots/{version.pk}"

    def shown():
        pages = (f"/bots/{version.bot_id}/logs/", f"{api}/logs/", f"/bots/{version.bot_id}/")
        words = ["private words" in client.get(page).text for page in pages]
        return words, api_client().get(f"{api}/records/").text.splitlines()

    play_next_match()
    assert SeatLog.objects.exists() and shown() == ([False, False, False], [])
    play_next_match()
    words, records = shown()
    assert words == [True, True, False] and len(records) == 2
    verify_record(MatchRecord.from_line(records[0]))
    assert "ZeroDivision" not in "".join(records) + api_client().get(first.get_absolute_url()).text
    log = client.get(f"{api}/logs/").json()["results"][0]
    assert "ZeroDivisionError" in log["message"] and '"legal"' in log["last_message"]
