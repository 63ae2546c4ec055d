"""The site's public bot matches, as a data set to learn from."""

import json
from collections.abc import Iterator
from datetime import timedelta

from django.db.models import Exists, OuterRef
from django.http import HttpRequest, StreamingHttpResponse

from clubs.throttling import Limit, address_of
from common.downloads import attachment
from games.bots.access import public_matches
from games.card_table.records import stored_record
from games.models import Kind, Match, RoundLog

MOST_MATCHES, BATCH = 5000, 200
PER_VISITOR = Limit("data set", 30, timedelta(hours=1))


def dataset_download(request: HttpRequest, before: int | None) -> StreamingHttpResponse:
    """The newest matches whose id is below `before`, with a link to any older ones."""
    PER_VISITOR.spend(request.user.pk or address_of(request))
    cards = RoundLog.objects.filter(match=OuterRef("pk"), hands__isnull=False)
    matches = public_matches().filter(Exists(cards), kind=Kind.BOTS).order_by("-id")
    if before is not None:
        matches = matches.filter(pk__lt=before)
    ids = list(matches.values_list("pk", flat=True)[: MOST_MATCHES + 1])
    name = "bot-matches" if before is None else f"bot-matches-before-{before}"
    headers = attachment(f"{name}.jsonl")
    if len(ids) > MOST_MATCHES:
        ids.pop()
        headers["Link"] = f'<{request.build_absolute_uri(f"?before={ids[-1]}")}>; rel="next"'
    return StreamingHttpResponse(_lines(ids), content_type="application/x-ndjson", headers=headers)


def _lines(ids: list[int]) -> Iterator[str]:
    """Yield the records in batches, so that a slow download holds no memory or read lock."""
    matches = Match.objects.select_related("ns__a", "ns__b", "ew__a", "ew__b").order_by("-id")
    for start in range(0, len(ids), BATCH):
        batch = matches.filter(pk__in=ids[start : start + BATCH]).prefetch_related("logs")
        yield "".join(_line(match) for match in batch if _still_has_cards(match))


def _still_has_cards(match: Match) -> bool:
    """Whether a match still has its cards. An old ladder game can lose them during the download."""
    logs = match.logs.all()
    return bool(logs) and all(log.hands is not None for log in logs)


def _line(match: Match) -> str:
    played_at = match.played_at and match.played_at.isoformat(timespec="seconds")
    about = {"id": match.pk, "played_at": played_at}
    return json.dumps(stored_record(match).to_json() | about) + "\n"
