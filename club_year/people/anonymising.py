"""Erasing a person's name, and keeping their results."""

import re
from collections.abc import Collection

from django.db import transaction
from django.db.models import Q

from club_year.people.actions import lock_tournaments
from clubs.audit import log, subject_of
from clubs.mail.queue import cancel_mail
from clubs.models import Club, Invitation, Player, User
from clubs.players.actions import lock_player
from common.names import search_key
from tournaments.access import entries_of, matches_played_by
from tournaments.models import Appointment, Entry, Merge
from tournaments.namesakes import mark_namesakes_beside

Words = tuple[str, ...]


@transaction.atomic
def anonymise_player(actor: User | None, player: Player) -> Player:
    """Erase a player's name for good.

    It covers earlier names, merged spellings and the names of the player's teams.
    """
    assert player.club
    lock_tournaments(player.club)
    club = lock_player(player)
    selves = _with_merged(player)
    history = club.events.filter(subject__in=[subject_of(one) for one in selves])
    renames = history.filter(verb="rename_player").values_list("before", flat=True)
    names = {one.name for one in selves} | {before["name"] for before in renames if before}

    _erase_team_names(club, player, [one.pk for one in selves])
    _erase_from_titles(club, player, names)
    # A match may have been played at the person's home.
    arranged = Appointment.objects.filter(match__in=matches_played_by(player))
    arranged.update(venue="", proposed_venue="")
    history.filter(verb__in=["rename_player", "link_player"]).update(before=None, after=None)
    Merge.objects.filter(source__in=selves).delete()
    Invitation.objects.filter(player__in=selves).delete()
    for one in selves:
        one.name, one.user, one.anonymised = f"#{one.pk}", None, True
        one.save()
    mark_namesakes_beside(entries_of(player))
    club.touch()
    log(club, actor, "anonymise_player", player)
    return player


def _with_merged(player: Player) -> list[Player]:
    selves = [player]
    for one in selves:
        selves += Player.objects.filter(merged_into=one)
    return selves


def _erase_team_names(club: Club, player: Player, ids: list[int]) -> None:
    """Erase all the player's team names, as nothing can tell whether "Lulu and Jo" names them."""
    entries = set(entries_of(player).values_list("pk", flat=True))
    # The log alone remembers the entries in which the player was replaced.
    for event in club.events.filter(verb="replace_player"):
        if (event.before or {}).get("player") in ids:
            entries.add(int(event.subject.partition(":")[2]))
    Entry.objects.filter(pk__in=entries).update(name="")
    _erase_desk_notes(club, list(Entry.objects.filter(pk__in=entries)))
    # A deleted entry may have been the player's, so only the others keep their names in the log.
    remaining = Entry.objects.filter(tournament__club=club).values_list("pk", flat=True)
    others = {f"entry:{pk}" for pk in remaining if pk not in entries}
    for event in club.events.filter(subject__startswith="entry:", after__has_key="name"):
        if event.subject not in others:
            event.before = {**(event.before or {}), "name": ""}
            event.after = {**(event.after or {}), "name": ""}
            event.save()
    for event in club.events.filter(verb="delete_tournament", after__has_key="roster"):
        assert event.after
        event.after["roster"] = [(pk, "", players) for pk, _name, players in event.after["roster"]]
        event.save()


def _erase_desk_notes(club: Club, entries: list[Entry]) -> None:
    """Erase these entries' contacts, notes, paid marks, and reasons for bonuses and penalties."""
    cancel_mail(entries)
    for entry in entries:
        entry.contact = entry.shared_contact = entry.note = ""
        entry.paid = False
        entry.adjustments = [{**one, "reason": ""} for one in entry.adjustments]
        entry.save(update_fields=["contact", "shared_contact", "note", "paid", "adjustments"])
    for event in club.events.filter(subject__in=map(subject_of, entries)):
        for facts in event.before or {}, event.after or {}:
            facts.pop("paid", None)
            facts.pop("reason", None)
        event.save()


def _erase_from_titles(club: Club, player: Player, names: Collection[str]) -> None:
    """Erase the name from titles such as "Hélène Dupré Trophy".

    One word is not enough for a match: Noël is also Christmas.
    """
    spelled = {tuple(search_key(name).split()) for name in names}
    wanted = {order for words in spelled if len(words) > 1 for order in (words, words[::-1])}
    namesakes = club.players.filter(search__in=map(" ".join, wanted)).exclude(pk=player.pk)
    theirs = Q(team__a__in=namesakes) | Q(team__b__in=namesakes)
    entries = Entry.objects.filter(tournament__club=club)
    mark = f"#{player.pk}"
    for texts, field in (
        (club.tournaments.all(), "name"),
        (club.tournaments.all(), "description"),
        (club.seasons.all(), "name"),
        (entries.exclude(theirs), "name"),
        (entries, "contact"),
        (entries, "note"),
    ):
        most = texts.model._meta.get_field(field).max_length  # type: ignore[union-attr]
        for pk, text in texts.exclude(**{field: ""}).values_list("pk", field):
            if (erased := _without(text, wanted, mark)) != text:
                texts.filter(pk=pk).update(**{field: erased[:most]})
    named = club.events.filter(Q(before__has_key="name") | Q(after__has_key="name"))
    for event in named.exclude(subject__startswith="player:"):
        for facts in event.before, event.after:
            title = (facts or {}).get("name", "")
            if facts and (erased := _without(title, wanted, mark)) != title:
                facts["name"] = erased
                event.save()


def _without(title: str, names: Collection[Words], mark: str) -> str:
    """The title with `mark` in place of each name, whatever its accents and punctuation."""
    for name in names:
        words = list(re.finditer(r"[^\W_]+", title))
        keys = tuple(search_key(word[0]) for word in words)
        for start in reversed(range(len(keys))):
            if keys[start : start + len(name)] == name:
                first, last = words[start], words[start + len(name) - 1]
                title = title[: first.start()] + mark + title[last.end() :]
    return title
