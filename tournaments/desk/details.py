"""What the desk notes about an entry, and the checks on it."""

from dataclasses import dataclass

from common.errors import check_length
from common.names import clean_name
from tournaments.models import Entry

DETAILS = ("affiliation", "contact", "note", "paid")
# Free text about people. The audit log says that it changed, and never what it holds.
UNLOGGED = ("contact", "note")


@dataclass(frozen=True)
class Details:
    affiliation: str = ""
    contact: str = ""
    note: str = ""
    paid: bool = False


NO_DETAILS = Details()


def check_details(entry: Entry) -> None:
    """Tidy an entry's texts. Raises `Invalid` for one that is too long."""
    for name in "affiliation", "contact", "note":
        text = clean_name(getattr(entry, name))
        check_length(name, text, Entry._meta.get_field(name).max_length)  # type: ignore[arg-type, union-attr]
        setattr(entry, name, text)
