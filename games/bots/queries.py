"""A bot's matches for its page and its downloads, and the public matches as a data set."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse

from clubs.models import Team
from clubs.throttling import Limit, address_of
from common.downloads import attachment
from engine import other_side
from games.bots.access import public_matches
from games.models import Archive, BotVersion, Kind, Match, RoundLog
from games.records import stored_record

MOST_RECORDS = 500
OUTCOMES = ("won", "lost", "forfeited")
SEATS = ("ns__a", "ns__b", "ew__a", "ew__b")

MOST_MATCHES, BATCH = 5000, 200
PER_VISITOR = Limit("data set", 30, timedelta(hours=1))


@dataclass
class Versus:
    opponent: Team | None = None
    played: int = 0
    won: int = 0
    forfeits: int = 0

    @property
    def lost(self) -> int:
        return self.played - self.won


def teams_of(version: BotVersion) -> list[int]:
    return list(Team.with_player(version.player_id).values_list("pk", flat=True))


def _by_side(version: BotVersion) -> dict[str, Q]:
    """A filter for the version's matches on each side. With a seat on both, it counts as NS."""
    teams = teams_of(version)
    return {"NS": Q(ns__in=teams), "EW": Q(ew__in=teams) & ~Q(ns__in=teams)}


def finished_matches(
    version: BotVersion, among: QuerySet[Match], outcome: str = ""
) -> QuerySet[Match]:
    """A version's finished matches, or those with one of the `OUTCOMES`, newest first."""
    ns, ew = (
        Match.objects.filter(matches, _has_outcome(side, outcome)).values("pk")
        for side, matches in _by_side(version).items()
    )
    return among.filter(pk__in=ns.union(ew)).order_by("-id")


def _has_outcome(side: str, outcome: str) -> Q:
    finished = Q(status=Match.Status.FINISHED)
    return {
        "won": Q(winner=side),
        "lost": finished & ~Q(winner=side),
        "forfeited": Q(forfeit__in=[side, "both"]),
    }.get(outcome, finished)


def results_per_opponent(version: BotVersion, among: QuerySet[Match]) -> list[Versus]:
    """The totals of `finished_matches` against each team, most played first."""
    results: dict[int, Versus] = defaultdict(Versus)
    for side, matches in _by_side(version).items():
        opponents = among.filter(matches, _has_outcome(side, "")).values_list(
            other_side(side).lower()
        )
        for opponent, played, won, forfeits in opponents.annotate(
            played=Count("pk"),
            won=Count("pk", filter=_has_outcome(side, "won")),
            forfeits=Count("pk", filter=_has_outcome(side, "forfeited")),
        ):
            results[opponent].played += played
            results[opponent].won += won
            results[opponent].forfeits += forfeits
    for team in Team.objects.filter(pk__in=results).select_related("a", "b"):
        results[team.pk].opponent = team
    return sorted(results.values(), key=lambda versus: (-versus.played, str(versus.opponent)))


def total_of(results: Sequence[Versus]) -> Versus:
    played, won = sum(each.played for each in results), sum(each.won for each in results)
    return Versus(None, played, won, sum(each.forfeits for each in results))


def records_download(version: BotVersion, reader: int | None = None) -> HttpResponse:
    """The records of its latest matches whose cards the account `reader`, or anybody, may see."""
    cards = RoundLog.objects.filter(match=OuterRef("pk"), hands__isnull=False)
    matches = finished_matches(version, public_matches(reader)).filter(Exists(cards))
    latest = matches.select_related(*SEATS).prefetch_related("logs")[:MOST_RECORDS]
    lines = "".join(stored_record(match).to_line() + "\n" for match in latest)
    return _bot_file(lines, f"{version.pk}.jsonl", "application/jsonl")


def source_download(version: BotVersion) -> HttpResponse:
    archive = Archive.objects.filter(version=version).first()
    if archive is None:
        raise Http404
    name = f"{version.pk}.{archive.filename.partition('.')[2]}"
    return _bot_file(bytes(archive.data), name, "application/octet-stream")


def _bot_file(content: str | bytes, name: str, kind: str) -> HttpResponse:
    return HttpResponse(content, content_type=kind, headers=attachment(f"bot-{name}"))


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
