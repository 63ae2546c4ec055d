"""What an organiser takes away from a contest: a row for each author, and the sources."""

from collections.abc import Iterator
from itertools import groupby
from tempfile import TemporaryFile
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.core.exceptions import PermissionDenied
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.http import FileResponse, HttpResponse
from django.utils.translation import gettext as _

from common.downloads import download
from common.spreadsheets.writing import Cell
from games.bots.access import public_matches
from games.models import Archive, BotVersion, SeatLog
from games.models.bot import Evidence
from tournaments.contests.queries import authors_in, submissions_to
from tournaments.display.spreadsheets import cells, headings
from tournaments.formats.columns import strength_columns
from tournaments.history.loading import History
from tournaments.models import Entry, Submission, Tournament
from tournaments.standings import standings_of


def authors_download(contest: Tournament, file_type: str) -> HttpResponse:
    """A row for each author who has submitted, best first, then those who have no rank."""
    history = History.of(contest)
    table, columns = standings_of(history).overall, strength_columns(history)
    ranks: dict[Entry | None, int] = {r.entry: r.rank for r in table.rows if table.merit_of(r)}
    header: list[Cell] = [_("Rank"), _("Author"), _("Version"), _("Submitted"), _("Submissions")]
    header += [*headings(columns), _("Note")]
    if contest.share_source:
        header += [_("Identical to"), _("Imports a house bot")]

    rows = [header]
    last = len(history.entries) + 1
    for author in sorted(authors_in(contest), key=lambda each: ranks.get(each.entry, last)):
        standing = table.by_entry.get(author.entry.pk) if author.entry else None
        version = author.counted.version
        sent = f"{version.created_at.astimezone(contest.club.zone):%Y-%m-%d %H:%M}"
        row: list[Cell] = [ranks.get(author.entry), author.user.username, version.number, sent]
        row += [author.count, *cells(columns, standing), author.state or None]
        if contest.share_source:
            row += [", ".join(author.identical_to) or None, int(author.imports_house_bot)]
        rows.append(row)
    return download(contest.name, file_type, {_("Authors"): rows})


def sources_download(contest: Tournament) -> FileResponse:
    """A zip with a folder for each submission, whether or not it passed: its file and logs."""
    if not contest.share_source:
        raise PermissionDenied(_("This contest promised that sources stay private."))
    shared = submissions_to(contest).filter(version__shared_with__isnull=False)
    versions = {submission.version_id: submission.version for submission in shared}
    ids = shared.values("version")
    file = TemporaryFile()  # noqa: SIM115 (the response closes it)
    with ZipFile(file, "w", ZIP_DEFLATED) as zipped:
        for archive in Archive.objects.filter(version__in=ids).iterator(1):
            folder = _folder(versions[archive.version_id])
            zipped.writestr(f"{folder}/{archive.filename}", bytes(archive.data))
        for version in versions.values():
            zipped.writestr(f"{_folder(version)}/check.txt", _section("Check", version.trial))
        for pk, logs in groupby(_logs_of(ids), key=lambda log: log.version_id):
            with zipped.open(f"{_folder(versions[pk])}/logs.txt", "w") as text:
                for log in logs:
                    text.write(_section(f"Match {log.match_id}, seat {log.seat}", log))
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=f"contest-{contest.pk}-sources.zip")


def _folder(version: BotVersion) -> str:
    return f"{version.bot.author}-v{version.number}"


def _logs_of(versions: QuerySet[Submission, Any]) -> Iterator[SeatLog]:
    """Their logs against the house bots, and those of the final once its cards are public."""
    public = Exists(public_matches().filter(pk=OuterRef("match")))
    shown = Q(public) | Q(match__seal__reader=F("version__bot__owner"))
    logs = SeatLog.objects.filter(shown, version__in=versions)
    return logs.order_by("version", "id").iterator(100)


def _section(title: str, evidence: Evidence) -> bytes:
    parts = f"== {title}", evidence.message, evidence.log
    return ("\n".join(filter(None, parts)) + "\n\n").encode(errors="replace")
