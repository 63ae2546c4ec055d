from django.core.files.uploadedfile import SimpleUploadedFile

from club_year.people.actions import merge_players
from clubs.members.actions import invite
from tests.routes.areas.accounts import newcomer, page
from tests.routes.arguments import club, still_open
from tests.routes.route import EVERYONE, LOGGED_IN, MEMBERS, ORGANISERS, Route
from tests.support import factories

SETTINGS = {"name": "Dix de der", "time_zone": "Europe/Paris", "name_display": "initials"}


def player(world):
    return [world.player.pk]


def twin(world):
    return factories.make_player(world.club, "Helene Dupre")


def both(world):
    return [world.player.pk, twin(world).pk]


def merge(world):
    return [merge_players(None, twin(world), world.player).pk]


def membership(world):
    return [world.users["member"].memberships.get().pk]


def invitation(world):
    return [invite(world.organiser, world.club, "member").pk]


def token(world):
    return [invite(world.organiser, world.club, "member").token]


def entry_file(world):
    return {"file": SimpleUploadedFile("teams.csv", b"Jo Ma,Al Roy")}


def sending(**data):
    return lambda world: data


ROUTES = [
    Route("club-list", EVERYONE),
    Route("club", EVERYONE, club),
    *page("club-new", LOGGED_IN, sending(**SETTINGS)),
    *page("club-settings", ORGANISERS, sending(**SETTINGS, friendlies="confirmed"), club),
    *page("club-delete", ORGANISERS, sending(), club),
    *page("club-members", ORGANISERS, sending(role="organiser"), club),
    Route("member-role", ORGANISERS, membership, "POST", sending(role="organiser")),
    *page("member-remove", MEMBERS, sending(), membership),
    *page("invitation-show", ORGANISERS, sending(), invitation),
    *page("invitation", EVERYONE, newcomer, token),
    Route("club-players", EVERYONE, club),
    Route("club-players", ORGANISERS, club, "POST", sending(name="Bo Li"), status=302),
    *page("player-edit", ORGANISERS, sending(name="Bo Li"), player),
    *page("player-delete", ORGANISERS, sending(), player),
    Route("player-invite", ORGANISERS, player, "POST"),
    Route("player-merge", ORGANISERS, player),
    *page("player-merge-into", ORGANISERS, sending(), both),
    Route("club-merges", ORGANISERS, club),
    Route("merge-undo", ORGANISERS, merge, "POST"),
    *page("player-anonymise", ORGANISERS, sending(), player),
    Route("club-audit", ORGANISERS, club),
    *page("entry-import", ORGANISERS, entry_file, still_open, status=200),
    Route("api-club-list", EVERYONE),
    Route("api-club-list", LOGGED_IN, method="POST", data=sending(name="Dix de der")),
    Route("api-club", EVERYONE, club),
    Route("api-club", ORGANISERS, club, "PATCH", sending(**SETTINGS)),
    Route("api-club", ORGANISERS, club, "DELETE"),
    Route("api-club-members", ORGANISERS, club),
    Route("api-member", MEMBERS, membership),
    Route("api-member", ORGANISERS, membership, "PATCH", sending(role="organiser")),
    Route("api-member", MEMBERS, membership, "DELETE"),
    Route("api-club-invitations", ORGANISERS, club),
    Route("api-club-invitations", ORGANISERS, club, "POST"),
    Route("api-invitation", ORGANISERS, invitation),
    Route("api-invitation", ORGANISERS, invitation, "DELETE"),
    Route("api-invitation-accept", LOGGED_IN, method="POST", data=lambda w: {"token": token(w)[0]}),
    Route("api-club-players", EVERYONE, club),
    Route("api-club-players", ORGANISERS, club, "POST", sending(name="Bo Li")),
    Route("api-player", EVERYONE, player),
    Route("api-player", ORGANISERS, player, "PATCH", sending(name="Bo Li")),
    Route("api-player", ORGANISERS, player, "DELETE"),
    Route("api-player-merge", ORGANISERS, player, "POST", lambda w: {"into": twin(w).pk}),
    Route("api-player-anonymise", ORGANISERS, player, "POST"),
    Route("api-club-merges", ORGANISERS, club),
    Route("api-merge", ORGANISERS, merge),
    Route("api-merge", ORGANISERS, merge, "DELETE"),
    Route("api-club-audit", ORGANISERS, club),
    Route("api-entry-import", ORGANISERS, still_open, "POST", entry_file, multipart=True),
    Route("api-entry-preview", ORGANISERS, still_open, "POST", entry_file, multipart=True),
]
