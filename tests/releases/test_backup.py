"""A backup made by each release restores, answers as it did then, and can be played on."""

import subprocess
import sys
from datetime import datetime
from fnmatch import fnmatchcase

import pytest
from django.conf import global_settings
from django.contrib.contenttypes.models import ContentType

from engine import MatchRecord, verify_record
from sixtyfive.backups.loading import replace_rows
from sixtyfive.backups.restoring import rehearsal
from sixtyfive.backups.saving import write_archive
from sixtyfive.backups.scratch import scratch_database
from tests.bots import needs_sandbox
from tests.releases.answers import clock_stopped_at, differences, read
from tests.releases.frozen import FOLDER, RELEASES, read_answers
from tests.releases.visiting import Visitor, final_ranks, finish
from tests.sixtyfive.backups.sample import assert_rows_are_kept

# Values that may differ from the release's, and why. Each key is a pattern for the place that a
# failure prints. A field that has gone is never excused.
CORRECTED = {
    "/api/v1/ratings/teams/[?]club=1 .content.results.1[45].month_change": (
        "A pair that has not played for 30 days has no change over 30 days."
    ),
    "/api/v1/ratings/*/[?]kind=bots .content.results.*.month_change": "It awaits the joint fit.",
    "/api/v1/ratings/teams/10/matches/ *.chance": "Bots' chances come from the joint fit.",
    "/api/v1/ratings/players/2/matches/ *.chance": "Bots' chances come from the joint fit.",
    "/api/v1/audit/ .content.results.*.sentence": "Text for people may be reworded.",
    "/api/v1/audit/ .content.results.*.details*": "Text for people may be reworded.",
}

# Their later rounds follow from the rules alone. A Swiss or a mêlée may come to be paired better.
FIXED_DRAWS = ("round_robin", "knockout", "pools")


@pytest.fixture(scope="module", params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture(scope="module")
def upgraded_backup(release, django_db_blocker, tmp_path_factory):
    """The release's backup, taken through every later migration as `sixtyfive restore` does."""
    path = tmp_path_factory.mktemp("release") / "upgraded.zip"
    backup = release / "backup.zip"
    with django_db_blocker.unblock(), rehearsal(backup) as database, scratch_database(database):
        write_archive(path)
    return path


@pytest.fixture
def recorded(release, upgraded_backup, db, settings):
    """Loads the backup into the test's database, and returns what the release recorded."""
    settings.PASSWORD_HASHERS = global_settings.PASSWORD_HASHERS
    replace_rows(upgraded_backup)
    ContentType.objects.clear_cache()
    yield read_answers(release)
    ContentType.objects.clear_cache()


def is_corrected(place, now):
    return now != "(gone)" and any(fnmatchcase(place, pattern) for pattern in CORRECTED)


@pytest.mark.django_db
def test_every_row_is_kept(release, upgraded_backup):
    assert_rows_are_kept(release / "backup.zip", upgraded_backup)


def test_the_site_answers_as_it_did(recorded):
    visitors = {"admin": Visitor(recorded["token"]), "visitor": Visitor()}
    found = []
    with clock_stopped_at(datetime.fromisoformat(recorded["at"])):
        visitors["admin"].log_in()
        for role, answers in recorded["answers"].items():
            for address, answer in answers.items():
                found += [
                    f"{place} was {then!r} and is {now!r} for the {role}"
                    for place, then, now in differences(
                        answer, read(visitors[role], address), f"{address} "
                    )
                    if not is_corrected(place, now)
                ]
    assert not found, f"{len(found)} differences:\n" + "\n".join(line[:300] for line in found[:40])


@needs_sandbox
def test_the_tournaments_can_be_finished(recorded):
    admin = Visitor(recorded["token"])
    report = recorded["report"]
    Visitor(entry_token=report["entry_token"]).post(f"matches/{report['match']}/confirm/")
    played = admin.list("matches/?status=finished&page_size=1000")

    for tournament in admin.list("tournaments/"):
        number = tournament["id"]
        finish(admin, number)
        assert admin.get(f"tournaments/{number}/")["status"] == "finished", tournament["name"]
        ranks, released_ranks = final_ranks(admin, number), recorded["ranks"][str(number)]
        assert ranks.keys() == released_ranks.keys()
        if tournament["format"] in FIXED_DRAWS:
            assert ranks == released_ranks, tournament["name"]

    matches = {match["id"]: match for match in admin.list("matches/?page_size=1000")}
    assert [matches[match["id"]] for match in played] == played
    for match in admin.list("matches/?kind=bots"):
        verify_record(MatchRecord.from_json(admin.get(f"matches/{match['id']}/record/")))


def test_the_practice_match_can_be_finished(recorded):
    admin = Visitor(recorded["token"])
    (game,) = admin.list("practice/")
    while not game["winner"]:
        game = admin.post(f"practice/{game['id']}/play/", card=game["legal"][0])
    assert game["victory_points"][game["winner"]] >= game["target"]


@pytest.mark.slow
@needs_sandbox
def test_this_version_can_be_frozen(tmp_path):
    command = [sys.executable, "-m", "tests.releases.freeze", tmp_path / "next"]
    done = subprocess.run(command, cwd=FOLDER.parents[1], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert len(read_answers(tmp_path / "next")["ranks"]) >= len(read_answers(RELEASES[0])["ranks"])


def test_only_a_new_field_is_no_difference():
    then = {"rank": 1, "rows": [{"rating": 1500.5}]}
    assert not list(differences(then, {"rank": 1, "rows": [{"rating": 1500.5, "new": 0}]}))
    assert list(differences(then, {"rows": [{"rating": 1500.6}]})) == [
        (".rank", 1, "(gone)"),
        (".rows.0.rating", 1500.5, 1500.6),
    ]
    assert list(differences(then, {"rank": 1, "rows": []}))
