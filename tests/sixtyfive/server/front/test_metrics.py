from datetime import timedelta

import pytest
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from games.models import Match
from tests.support import factories, tournaments
from tests.support.fronting import Events


def test_an_admin_reads_the_queue_the_matches_the_request_times_and_the_streams(front):
    token = factories.token_for(factories.make_user(admin=True))

    def read():
        asked = {"Authorization": f"Token {token}", "Accept": "application/openmetrics-text"}
        families = text_string_to_metric_families(front.get("/metrics", headers=asked).text)
        samples = (sample for family in families for sample in family.samples)
        return {(s.name.removeprefix("sixtyfive_"), *s.labels.values()): s.value for s in samples}

    tournament = tournaments.people_tournament(2)
    factories.queue_bot_match()
    Match.objects.update(queued_at=timezone.now() - timedelta(minutes=10))
    before = read()
    streams = [Events(front.port, f"/api/v1/tournaments/{tournament.pk}/events/") for _ in "ab"]
    for _ in range(4):
        front.get(tournament.get_absolute_url())

    now = read()
    assert now["queue_age_seconds", "matches"] == pytest.approx(600, abs=60)
    assert (now["matches", "pending"], now["matches", "finished"]) == (1, 0)
    assert now[("open_streams",)] == len(streams)
    # The first page and the first stream reach Django, and the others do not.
    for route, count in {"tournament": 1, "cached": 3 + 1}.items():
        key = ("request_seconds_count", route, "2xx")
        assert now[key] - before.get(key, 0) == count
    assert front.get("/metrics").status_code == 401
