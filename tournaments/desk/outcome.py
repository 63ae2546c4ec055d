"""What the standings mean for the prizes and for the clubs, and the same as a short text."""

from collections.abc import Mapping
from decimal import Decimal

from django.utils import formats
from django.utils.translation import gettext as _

from clubs.privacy import Names
from tournaments.desk.money import in_words
from tournaments.history.affiliations import affiliations_of
from tournaments.history.loading import History
from tournaments.history.standings import overall_standings
from tournaments.models import Tournament
from tournaments.pages.presenters.figures import figure
from tournaments.ranking.affiliations import AffiliationRow, affiliation_table
from tournaments.ranking.prizes import Award, Prize, award
from tournaments.ranking.standings import Row

# The text names those who win a prize, and at least this many.
LEAST_NAMED = 10


def prizes_of(tournament: Tournament) -> list[Prize]:
    return [
        Prize(None if one["amount"] is None else Decimal(one["amount"]), one["item"])
        for one in tournament.prizes
    ]


def awards_of(history: History) -> list[Award]:
    """Who wins each prize as the standings are now. An entry that has not played wins nothing."""
    return award(prizes_of(history.tournament), {row.entry: row.rank for row in _played(history)})


def affiliation_standings(history: History) -> list[AffiliationRow]:
    """The affiliations' standings, which are empty unless two or more have played."""
    if not (affiliations := affiliations_of(history)):
        return []
    table = affiliation_table(_played(history), affiliations, history.tournament.affiliation_best)
    return table if len(table) > 1 else []


def award_in_words(won: Award, tournament: Tournament) -> str:
    money, items = in_words(won.amount, tournament.currency), ", ".join(won.items)
    if len(won.entries) > 1:
        money = money and _("%(amount)s each") % {"amount": money}
        items = items and _("to share: %(items)s") % {"items": items}
    return " + ".join(filter(None, (money, items)))


def results_as_text(history: History, names: Names) -> str:
    """A few lines to paste into a message, with no markup and no columns to line up."""
    tournament, rows = history.tournament, _played(history)
    moment = tournament.starts_at or (history.rounds[0].started_at if history.rounds else None)
    day = formats.date_format(moment.astimezone(tournament.club.zone)) if moment else ""
    where = ", ".join(filter(None, (tournament.club.name, tournament.venue, day)))
    title = _("Final standings") if tournament.is_finished else _("Standings so far")
    count = _("%(title)s (entries: %(count)d)") % {"title": title, "count": len(rows)}
    won = {pk: award_in_words(one, tournament) for one in awards_of(history) for pk in one.entries}
    named = [row for row in rows if row.rank <= LEAST_NAMED or row.entry in won]
    lines = [tournament.name, where, "", count, *(_line(history, r, names, won) for r in named)]
    if table := affiliation_standings(history):
        lines += ["", _("Clubs")]
        lines += [f"{row.rank}. {row.name}, {_total(tournament, row.total)}" for row in table]
    return "\n".join(lines)


def _played(history: History) -> list[Row]:
    return [row for row in overall_standings(history) if row.played or row.score]


def _line(history: History, row: Row, names: Names, won: Mapping[int, str]) -> str:
    entry = history.entries[row.entry]
    players = names.team(entry.team) if entry.team and entry.name and not entry.namesake else ""
    about = ", ".join(filter(None, (players, entry.affiliation)))
    line = f"{row.rank}. {entry.label(names)}" + (f" ({about})" if about else "")
    if not history.tournament.has_bracket:
        line += f", {_total(history.tournament, row.merit)}"
    return f"{line} – {won[row.entry]}" if row.entry in won else line


def _total(tournament: Tournament, total: float) -> str:
    text = _("%(total)s points") if tournament.is_ranked_on_points else _("score %(total)s")
    return text % {"total": figure(total)}
