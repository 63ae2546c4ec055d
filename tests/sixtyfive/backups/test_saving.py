import os
import threading
from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.utils import timezone

from sixtyfive.backups import saving
from sixtyfive.backups.saving import back_up_daily, keep_backup, kept_backups
from tests.sixtyfive.backups.sample import contents
from tests.support.factories import make_club, make_player


@pytest.fixture(autouse=True)
def data_folder(transactional_db, settings, tmp_path):
    settings.DATA_DIR = tmp_path


def test_a_backup_is_of_one_instant_and_holds_no_writer_up(tmp_path, monkeypatch):
    read_rows = saving.read_rows

    def write():
        with transaction.atomic():
            make_player(make_club())
        connection.close()

    def read_after_a_write(table):
        writer = threading.Thread(target=write)
        writer.start()
        writer.join(180)
        assert not writer.is_alive()
        return read_rows(table)

    make_player(make_club())
    monkeypatch.setattr(saving, "read_rows", read_after_a_write)
    saving.save_backup(tmp_path / "site.zip")
    tables = contents(tmp_path / "site.zip")
    people = [player for player in tables["clubs.player"] if player["club_id"]]
    assert (len(tables["clubs.club"]), len(people)) == (1, 1)


def test_a_backup_that_fails_leaves_the_last_one(tmp_path, monkeypatch):
    def full_disk(table):
        raise OSError("No space left on device")

    (tmp_path / "site.zip").write_text("the last one")
    monkeypatch.setattr(saving, "read_rows", full_disk)
    with pytest.raises(OSError, match="No space"):
        saving.save_backup(tmp_path / "site.zip")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["the last one"]


def test_one_backup_a_day_and_a_week_of_them(tmp_path):
    before_upgrade = keep_backup("upgrade")
    for days in range(2, 10):
        old = tmp_path / f"backups/sixtyfive-{days}-daily.zip"
        old.touch()
        os.utime(old, (0, (timezone.now() - timedelta(days)).timestamp()))
    back_up_daily()
    today, *earlier = kept_backups("daily")
    back_up_daily()
    assert kept_backups("daily") == [today, *earlier]
    assert [backup.name for backup in earlier] == [f"sixtyfive-{d}-daily.zip" for d in range(2, 8)]
    assert before_upgrade.exists()


def test_a_place_that_cannot_be_written_is_named_as_it_was_given(tmp_path):
    with pytest.raises(FileNotFoundError) as refusal:
        saving.save_backup(tmp_path / "gone/site.zip")
    assert refusal.value.filename == str(tmp_path / "gone/site.zip")
