"""`/metrics`: the site's figures, in Prometheus's text format."""

from collections.abc import Iterator

from django.db.models import Count, Min
from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from prometheus_client import generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector
from rest_framework.request import Request
from rest_framework.views import APIView

from clubs.access import require_admin
from common.api import WhateverIsAccepted
from games.bots import queue
from games.bots.trials import due_trials
from games.models import Match
from games.replay.actions import due_reviews
from sixtyfive.models import Heartbeat
from sixtyfive.server.front import measures
from sixtyfive.status.report import seconds_since


class Stored(Collector):
    """The figures that are read from the database."""

    def collect(self) -> Iterator[GaugeMetricFamily]:
        queues = {
            "matches": queue.waiting().aggregate(count=Count("id"), since=Min("queued_at")),
            "uploads": due_trials().aggregate(count=Count("id"), since=Min("due_at")),
            "reviews": due_reviews().aggregate(count=Count("id"), since=Min("lease_until")),
        }
        lengths = {name: each["count"] for name, each in queues.items()}
        ages = {name: seconds_since(each["since"]) for name, each in queues.items()}
        yield _gauge("queue_length", "Work that waits for a worker.", "work", lengths)
        yield _gauge("queue_age_seconds", "How long the oldest has waited.", "work", ages)
        counts = dict(Match.objects.values_list("status").annotate(Count("id")))
        by_status = dict.fromkeys(Match.Status.values, 0) | counts
        yield _gauge("matches", "Matches of people and of bots.", "status", by_status)
        alive = dict(Heartbeat.alive().values_list("role").annotate(Count("id")))
        by_role = dict.fromkeys(Heartbeat.Role.values, 0) | alive
        yield _gauge("processes", "Workers and schedulers that are alive.", "role", by_role)


def _gauge(name: str, meaning: str, label: str, values: dict[str, int]) -> GaugeMetricFamily:
    gauge = GaugeMetricFamily(f"sixtyfive_{name}", meaning, labels=[label])
    for which, value in values.items():
        gauge.add_metric([which], value)
    return gauge


class MetricsView(APIView):
    content_negotiation_class = WhateverIsAccepted

    @extend_schema(exclude=True)
    def get(self, request: Request) -> HttpResponse:
        require_admin(request.user)
        text = generate_latest(Stored()) + generate_latest(measures.registry())
        headers = {"Cache-Control": "no-store"}
        return HttpResponse(text, "text/plain; version=0.0.4; charset=utf-8", headers=headers)
