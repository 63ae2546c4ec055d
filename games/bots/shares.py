"""Whose work a queued row is. Workers take turns between shares, whatever each one holds."""

from collections.abc import Collection

from clubs.models import Membership

REVIEWS = "reviews"
MAIL = "mail"


def of_club(club: int) -> str:
    """A club's tournaments."""
    return f"club:{club}"


def of_author(author: int) -> str:
    """The matches that an author asks for outside any club."""
    return f"author:{author}"


def of_uploads(author: int | None) -> str:
    """The checks of an author's uploads."""
    return f"uploads:{author or ''}"


def of_ladder(author: int | None) -> str:
    """The ladder games that place an author's bots, or with None the house's."""
    return f"ladder:{author or ''}"


def group_of(share: str) -> str:
    """The group in which a share takes its turn.

    The whole ladder has one turn against a tournament's, and its authors take turns in that.
    """
    return "ladder" if share.startswith("ladder:") else share


def accounts_behind(shares: Collection[str]) -> dict[str, str]:
    """The account that each share belongs to, if any. A club's is its earliest organiser."""
    numbers = {share: share.partition(":")[2] for share in shares}
    clubs = [number for share, number in numbers.items() if share.startswith("club:")]
    organisers = Membership.objects.filter(club__in=clubs, role=Membership.Role.ORGANISER)
    rows = organisers.order_by("-id").values_list("club", "user")
    earliest = {of_club(club): str(user) for club, user in rows}
    accounts = {
        share: earliest.get(share, "") if share.startswith("club:") else number
        for share, number in numbers.items()
    }
    return {share: account for share, account in accounts.items() if account}
