"""A team corrects or cancels its own registration, until round 1 is paired."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from clubs.models import Player, User
from clubs.players.actions import Someone
from common.errors import Conflict, Invalid
from common.names import name_key
from tournaments.actions.entries import as_registrant_may_name
from tournaments.actions.entry_changes import (
    changing_entry,
    remove_entry,
    replace_player,
    update_entry,
)
from tournaments.models import Entry, Tournament
from tournaments.namesakes import check_name_is_free


def edit_registration(
    actor: User | None,
    entry: Entry,
    players: Sequence[Someone] | None = None,
    name: str | None = None,
    affiliation: str | None = None,
    contact: str | None = None,
) -> None:
    """Change whatever is given. The private link stays."""
    texts = {"name": name, "affiliation": affiliation, "contact": contact}
    with changing_entry(entry) as tournament:
        _require_changeable(tournament)
        check_name_is_free(tournament, name or "", entry)
        if players is not None:
            _change_players(actor, entry, players)
        if given := {field: text for field, text in texts.items() if text is not None}:
            update_entry(actor, entry, **given)


def cancel_registration(actor: User | None, entry: Entry) -> None:
    with changing_entry(entry) as tournament:
        _require_changeable(tournament)
        remove_entry(actor, entry)


def is_same(player: Player, typed: Someone) -> bool:
    return player == typed if isinstance(typed, Player) else player.key == name_key(typed)


def _change_players(actor: User | None, entry: Entry, players: Sequence[Someone]) -> None:
    if len(players) != len(entry.players):
        raise Invalid("players", _("Give as many players as the entry has."))
    # This also refuses a name that is given twice.
    allowed = as_registrant_may_name(actor, entry.tournament, players)
    leaving, coming = list(entry.players), []
    for typed, someone in zip(players, allowed, strict=True):
        if staying := next((player for player in leaving if is_same(player, typed)), None):
            leaving.remove(staying)
        else:
            coming.append(someone)
    for old, new in zip(leaving, coming, strict=True):
        replace_player(actor, entry, old, new)


def _require_changeable(tournament: Tournament) -> None:
    if not (tournament.is_open and tournament.self_registration):
        message = _("Registration is closed. Ask the organiser to change or withdraw your entry.")
        raise Conflict(message, "closed")
