from datetime import timedelta

import pytest
from django.utils import timezone

from sixtyfive.workers.chores import CHORES
from tests.support.evening import Evening
from tournaments.entries.actions import show_closed_entries

pytestmark = pytest.mark.django_db


def test_the_cached_page_stops_inviting_entries_at_the_closing_time(client, monkeypatch):
    closing = timezone.now() + timedelta(hours=1)
    evening = Evening(self_registration=True, entries_close_at=closing)
    page, revision = f"/tournaments/{evening.pk}/", evening.tournament.revision
    show_closed_entries()
    assert f"{page}register/" in client.get(page).text

    monkeypatch.setattr(timezone, "now", lambda: closing)
    for _twice in range(2):
        show_closed_entries()

    text = client.get(page).text
    assert f"{page}register/" not in text and "Registration is closed" in text
    assert "Open for entries" not in text
    assert evening.tournament.revision == revision + 1
    assert show_closed_entries in [chore.run for chore in CHORES]
