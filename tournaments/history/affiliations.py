"""Which club each entry plays for."""

from common.names import search_key
from tournaments.history.loading import History


def affiliations_of(history: History) -> dict[int, str]:
    """The affiliation of each entry that has one.

    "St-Étienne" and "st etienne" get the first spelling.
    """
    spellings: dict[str, str] = {}
    return {
        pk: spellings.setdefault(search_key(entry.affiliation), entry.affiliation)
        for pk, entry in sorted(history.entries.items())
        if entry.affiliation and search_key(entry.affiliation)
    }


def clubs_kept_apart(history: History) -> dict[int, str]:
    """The affiliations that a draw must heed: none unless the tournament asks for it."""
    return affiliations_of(history) if history.tournament.keep_apart else {}
