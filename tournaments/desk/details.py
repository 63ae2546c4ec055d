"""What the desk notes about an entry and a tournament, and the checks on it."""

from dataclasses import dataclass
from decimal import Decimal

from django.utils.translation import gettext as _

from common.errors import Invalid
from common.moments import check_moment
from common.names import clean_name
from tournaments.limits import MOST_AMOUNT, MOST_DESCRIPTION
from tournaments.models import Entry, Tournament
from tournaments.ranking.prizes import CENT

DETAILS = ("affiliation", "contact", "note", "paid")
# Free text about people. The audit log says that it changed, and never what it holds.
UNLOGGED = ("contact", "note", "description")


@dataclass(frozen=True)
class Details:
    affiliation: str = ""
    contact: str = ""
    note: str = ""
    paid: bool = False


NO_DETAILS = Details()


def check_details(entry: Entry) -> None:
    """Tidy an entry's texts. Raises `Invalid` for one that is too long."""
    _tidy(entry, "affiliation", "contact", "note")


def check_announcement(tournament: Tournament) -> None:
    """Tidy and check what a tournament's page announces."""
    _tidy(tournament, "venue", "currency")
    check_length("description", tournament.description, MOST_DESCRIPTION)
    lines = map(clean_name, tournament.description.splitlines())
    tournament.description = "\n".join(lines).strip()
    check_moment("entries_close_at", tournament.entries_close_at)
    tournament.fee = checked_amount("fee", tournament.fee)


def checked_amount(field: str, amount: Decimal | int | str | None) -> Decimal | None:
    if amount is None:
        return None
    exact = Decimal(amount)
    if not (exact.is_finite() and 0 <= exact <= MOST_AMOUNT and exact == exact.quantize(CENT)):
        message = _("Give an amount from 0 to %(most)d, with two decimals at most.")
        raise Invalid(field, message % {"most": MOST_AMOUNT})
    return exact.quantize(CENT)


def check_length(field: str, text: str, most: int) -> None:
    if len(text) > most:
        message = _("“%(start)s…” is too long: it can have %(most)d characters.")
        raise Invalid(field, message % {"start": text[:30], "most": most})


def _tidy(row: Entry | Tournament, *fields: str) -> None:
    for name in fields:
        text = clean_name(getattr(row, name))
        check_length(name, text, row._meta.get_field(name).max_length)  # type: ignore[arg-type, union-attr]
        setattr(row, name, text)
