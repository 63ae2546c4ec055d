"""From a claimed match to its record."""

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from engine import MatchRecord
from engine.runner.faults import Fault
from engine.runner.program import Host
from engine.runner.table import Bot, SeatReport, play_table
from engine.runner.workspace import workspace
from engine.uploads.bundle import Bundle
from games.bots.sandbox import bot_host
from games.card_table.records import seated
from games.models import Archive, BotVersion, Match, SeatLog
from games.results import store_record


@dataclass(frozen=True)
class Played:
    record: MatchRecord
    reports: Mapping[str, SeatReport]

    def store(self, match: Match) -> None:
        """Runs in the transaction that finishes the match."""
        store_record(match, self.record)
        seats = seated(match)
        SeatLog.objects.bulk_create(
            SeatLog(
                match=match,
                seat=seat,
                version=seats[seat].bot_version,
                expires_at=timezone.now() + timedelta(days=settings.BOT_LOG_DAYS),
                **SeatLog.fields_for(report.fault, report),
            )
            for seat, report in self.reports.items()
            if report.log or report.fault
        )


def bundle_of(version: BotVersion) -> Bundle:
    archive = Archive.objects.get(version=version)
    return Bundle.read(archive.filename, bytes(archive.data))


def play(match: Match) -> Played:
    """A bot's fault comes back as a forfeit in the record. Any exception is our own failure."""
    seats = seated(match)
    host = Host(confined=True)
    bots: dict[str, Bot] = {}
    bundles: dict[int, Bundle] = {}
    with ExitStack() as stack:
        for seat, player in seats.items():
            version = player.bot_version
            if version.bot.is_house:
                bots[seat] = version.bot.name
            elif version.bot.disabled:
                bots[seat] = Fault("disabled")
            elif version.discarded:
                # A withdrawn entry can come back after its files have gone.
                bots[seat] = Fault("discarded")
            else:
                host = bot_host()
                bundles[version.pk] = bundles.get(version.pk) or bundle_of(version)
                # A copy for each seat, so that partners do not even share a file.
                bots[seat] = bundles[version.pk].unpack(stack.enter_context(workspace()))
        bundles.clear()
        names = {seat: player.name for seat, player in seats.items()}
        played = play_table(bots, names, match.seed, host, match.target)
    return Played(played.record, played.reports)
