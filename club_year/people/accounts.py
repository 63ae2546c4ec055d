"""What anonymising a person does to their account and its bots, which belong to no club."""

from collections.abc import Collection, Sequence

from clubs.accounts.actions import erase_user_name
from clubs.audit import subject_of
from clubs.models import AuditEvent, Player, User
from clubs.players.actions import rename_bots
from common.names import bot_name, search_key
from games.models import Bot, Seat

SHORTEST_WORD = 3


def accounts_of(person: Sequence[Player]) -> list[User]:
    """The accounts of a person's players whose names their clubs may erase.

    An admin's keeps its name, and so does one that is a member of another club.
    """
    clubs = {player.club_id for player in person}
    ids = {player.user_id or _former_account(player) for player in person}
    accounts = User.objects.filter(pk__in=ids - {None}, is_superuser=False)
    return [one for one in accounts if not one.memberships.exclude(club__in=clubs).exists()]


def _former_account(player: Player) -> int | None:
    """The account that was the player's until it left the club."""
    events = AuditEvent.objects.filter(club=player.club_id).order_by("pk")
    link = events.filter(verb="link_player", subject=subject_of(player)).last()
    account = User.objects.filter(pk=(link.after or {}).get("user", 0)).first() if link else None
    if not (link and account) or account.memberships.filter(club=player.club_id).exists():
        return None
    # If it was linked to somebody else since, the first link was a mistake.
    later = events.filter(pk__gt=link.pk, verb="link_player", after__user=account.pk)
    return None if later.exists() else account.pk


def erase_account(account: User, names: Collection[str]) -> None:
    """Erase an account's name, and those of its bots that are called after it or the person."""
    words = {word for name in (*names, account.username) for word in search_key(name).split()}
    words = {word for word in words if len(word) >= SHORTEST_WORD and word.isalpha()}
    Seat.objects.filter(user=account, name=account.username).update(name="")
    erase_user_name(account)
    for bot in account.bots.all():
        # A bot's name often runs its words together, as in dupreBot.
        if any(word in search_key(bot.name) for word in words):
            _number(bot)


def _number(bot: Bot) -> None:
    bot.name = f"#{bot.pk}"
    while Bot.objects.filter(owner=bot.owner_id, name=bot.name).exclude(pk=bot.pk).exists():
        bot.name += "#"
    bot.save(update_fields=["name"])
    versions = bot.versions.select_related("player")
    rename_bots({one.player: bot_name(bot.name, bot.author, one.number) for one in versions})
