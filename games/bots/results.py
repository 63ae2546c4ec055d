"""A bot's matches, for its page and its downloads."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.http import Http404, HttpResponse

from clubs.models import Team
from engine import other_side
from games.bots.access import public_matches
from games.card_table.records import stored_record
from games.models import Archive, BotVersion, Match, RoundLog

RECENT, MOST_RECORDS = 2000, 500
SEATS = ("ns__a", "ns__b", "ew__a", "ew__b")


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


def recent_sides(version: BotVersion) -> dict[str, Q]:
    """By side, a filter for the version's last `RECENT` matches: a house bot has no end of them."""
    teams = teams_of(version)
    sides = {"NS": Q(ns__in=teams), "EW": Q(ew__in=teams)}
    newest = Match.objects.order_by("-id").values_list("id", flat=True)
    ids = sorted({pk for side in sides.values() for pk in newest.filter(side)[:RECENT]})
    oldest = min(ids[-RECENT:], default=0)
    return {name: side & Q(pk__gte=oldest) for name, side in sides.items()}


def recent_matches(version: BotVersion, among: QuerySet[Match]) -> QuerySet[Match]:
    ns, ew = (Match.objects.filter(side).values("pk") for side in recent_sides(version).values())
    return among.filter(pk__in=ns.union(ew)).select_related(*SEATS).order_by("-id")


def results_per_opponent(version: BotVersion) -> list[Versus]:
    """Over its recent matches, most played first."""
    results: dict[int, Versus] = defaultdict(Versus)
    for side, matches in recent_sides(version).items():
        finished = Match.objects.filter(matches).exclude(winner="")
        for opponent, played, won, forfeits in finished.values_list(
            other_side(side).lower()
        ).annotate(
            played=Count("pk"),
            won=Count("pk", filter=Q(winner=side)),
            forfeits=Count("pk", filter=Q(forfeit=side)),
        ):
            results[opponent].played += played
            results[opponent].won += won
            results[opponent].forfeits += forfeits
    for team in Team.objects.filter(pk__in=results).select_related("a", "b"):
        results[team.pk].opponent = team
    return sorted(results.values(), key=lambda versus: (-versus.played, str(versus.opponent)))


def records_download(version: BotVersion) -> HttpResponse:
    return _attachment("".join(_record_lines(version)), f"{version.pk}.jsonl", "application/jsonl")


def source_download(version: BotVersion) -> HttpResponse:
    archive = Archive.objects.filter(version=version).first()
    if archive is None:
        raise Http404
    name = f"{version.pk}.{archive.filename.partition('.')[2]}"
    return _attachment(bytes(archive.data), name, "application/octet-stream")


def _record_lines(version: BotVersion) -> Iterator[str]:
    cards = RoundLog.objects.filter(match=OuterRef("pk"), hands__isnull=False)
    matches = recent_matches(version, public_matches()).filter(Exists(cards))
    for match in matches.prefetch_related("logs")[:MOST_RECORDS]:
        yield stored_record(match).to_line() + "\n"


def _attachment(content: str | bytes, name: str, kind: str) -> HttpResponse:
    disposition = f'attachment; filename="bot-{name}"'
    return HttpResponse(content, content_type=kind, headers={"Content-Disposition": disposition})
