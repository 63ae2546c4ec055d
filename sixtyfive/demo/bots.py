"""The demo's bot tournament."""

from django.core.files.uploadedfile import SimpleUploadedFile

from clubs.members.actions import create_club
from clubs.models import User
from engine import starter
from games.bots.access import house_version
from games.bots.actions import submit_bot
from games.bots.sandbox import sandbox_state
from games.bots.trials import check_next_upload
from games.models import BotVersion, MatchKind
from tournaments.actions.entries import enter_bots
from tournaments.actions.rounds import pair_next_round
from tournaments.formats.registry import USUAL
from tournaments.models import Tournament
from tournaments.setup.actions import create_tournament


def start_bot_tournament(organiser: User) -> Tournament:
    random, steady, expert = map(house_version, ("random", "steady", "expert"))
    teams = [(expert, expert), (steady, steady), (steady, random), (random, random)]
    if uploaded := _upload_starter(organiser):
        teams += [(uploaded, uploaded), (uploaded, steady)]
    tournament = create_tournament(
        organiser,
        create_club(organiser, "Bot Workshop (made up)"),
        name="Demo bot tournament",
        kind=MatchKind.BOTS,
        format=USUAL[MatchKind.BOTS],
        matches_per_pairing=4,
    )
    for team in teams:
        enter_bots(organiser, tournament, team)
    pair_next_round(organiser, tournament)
    return tournament


def _upload_starter(author: User) -> BotVersion | None:
    if not sandbox_state().runs_bots:
        return None
    version = submit_bot(author, "starter", SimpleUploadedFile("bot.py", starter.source().encode()))
    check_next_upload()
    version.refresh_from_db()
    return version if version.status == BotVersion.Status.READY else None
