"""A tournament's exports, as rows for a spreadsheet."""

from django.db.models import Q
from django.http import HttpResponse
from django.utils.translation import gettext as _

from clubs.models import Player, Team
from clubs.privacy import Names
from common.downloads import Rows, download
from common.spreadsheets.writing import Cell
from games.models import Match, RoundLog
from games.scoring.wording import Result
from tournaments.exports.strengths import strength_cells, strength_headings
from tournaments.history.authors import authors_of
from tournaments.history.labels import TIEBREAK_NAMES
from tournaments.history.loading import History
from tournaments.history.pairings import LegState
from tournaments.history.shared import shared_history
from tournaments.history.standings import overall_standings, pool_standings
from tournaments.history.strengths import strengths_of
from tournaments.models import Pairing, Place, Tournament
from tournaments.pages.presenters.standings import adjustments_in_words
from tournaments.ranking.standings import Row

TABLES = ("standings", "results", "entries")


def export_tournament(
    tournament: Tournament, table: str, file_type: str, names: Names
) -> HttpResponse:
    """A CSV of one of `TABLES`, or a workbook. Standings and results share one, that one first."""
    history = shared_history(tournament.pk)
    makers = [(_("Standings"), standings_rows), (_("Results"), results_rows)]
    if table == "results":
        makers.reverse()
    elif table == "entries":
        makers = [(_("Entries"), entries_rows)]
    wanted = makers if file_type == "xlsx" else makers[:1]
    sheets = {title: rows(history, names) for title, rows in wanted}
    return download(tournament.name, file_type, sheets)


def entries_rows(history: History, names: Names) -> Rows:
    """The entries that have not withdrawn, as a list that another tournament can import."""
    entries = [entry for entry in history.entries.values() if not entry.withdrawn]
    alone = history.tournament.rules.players_enter_alone
    has_clubs = any(entry.affiliation for entry in entries)
    header: list[Cell] = [_("Player")] if alone else [_("Team"), _("Player 1"), _("Player 2")]
    rows: list[list[Cell]] = [[*header, *([_("Club")] if has_clubs else [])]]
    for entry in entries:
        row: list[Cell] = [*([] if alone else [entry.name]), *map(names.player, entry.players)]
        rows.append([*row, *([entry.affiliation] if has_clubs else [])])
    return rows


def standings_rows(history: History, names: Names) -> Rows:
    """The standings under their header. With pools, each pool's rows follow the overall ones."""
    tournament = history.tournament
    who = (
        [_("Player")]
        if tournament.rules.players_enter_alone
        else [_("Team"), _("Player 1"), _("Player 2")]
    )
    pools = pool_standings(history)
    tiebreaks = [str(TIEBREAK_NAMES[name]) for name in tournament.tiebreaks]
    pool = [_("Pool")] if pools else []
    club = [_("Club")] if any(entry.affiliation for entry in history.entries.values()) else []
    drawn = [_("Drawn")] if tournament.deals_per_match else []
    header: list[Cell] = [_("Rank"), *who, *club, *pool, _("Played"), _("Won"), *drawn]
    header += [tournament.merit_title, *tiebreaks]
    rows = [[*header, _("Note"), *([_("Standings")] if pools else [])]]
    authors, strengths = authors_of(history), strengths_of(history)
    if tournament.for_bots:
        rows[0] += [_("Author"), *strength_headings()]

    def add(title: str, ranked: list[Row], with_tiebreaks: bool) -> None:
        for row in ranked:
            entry = history.entries[row.entry]
            notes = [*([_("Withdrawn")] if entry.withdrawn else []), *adjustments_in_words(entry)]
            rows.append(
                [
                    row.rank,
                    entry.label(names),
                    *(map(names.player, entry.players) if entry.team else ()),
                    *([entry.affiliation] if club else []),
                    *([entry.pool] if pools else []),
                    row.played,
                    row.won,
                    *([row.drawn] if drawn else []),
                    round(row.merit, 3),
                    *(row.tiebreaks[n] if with_tiebreaks else None for n in tournament.tiebreaks),
                    "; ".join(notes) or None,
                    *([title] if pools else []),
                ]
            )
            if tournament.for_bots:
                rows[-1] += [authors.get(row.entry), *strength_cells(strengths.get(row.entry))]

    # As on the page: with pools, the overall table comes with the bracket, and has no tie-breaks.
    if tournament.bracket_size or not pools:
        add(_("Overall"), overall_standings(history), with_tiebreaks=not pools)
    for number, members in pools.items():
        add(_("Pool %(number)d") % {"number": number}, members, with_tiebreaks=True)
    return rows


def results_rows(history: History, names: Names) -> Rows:
    """A row for each match and each bye, round by round."""
    header: list[Cell] = [_("Round"), _("Table"), _("Stage"), _("North–South"), _("East–West")]
    scores = [_("NS victory points"), _("EW victory points"), _("NS points"), _("EW points")]
    scores = scores[2:] if history.tournament.deals_per_match else scores
    header += [*scores, _("Winner"), _("Note"), _("Deals"), _("Date")]
    header += [_("NS player 1"), _("NS player 2"), _("EW player 1"), _("EW player 2")]
    seated = _date_and_players_by_match(history.tournament, names)
    labels = {pk: entry.label(names) for pk, entry in history.entries.items()}
    deals = _deals_by_match(history.tournament)
    bye = (
        _("Sits out")
        if history.tournament.rules.players_enter_alone
        else str(Place.State.BYE.label)
    )
    rows = [header]
    for number in range(1, history.last_round + 1):
        for pairing in history.pairings_of(number):
            stage = str(Pairing.Stage(pairing.stage).label)
            sides = [" & ".join(labels[pk] for pk in side) for side in (pairing.ns, pairing.ew)]
            for leg in pairing.legs:
                ns, ew = sides[::-1] if leg.swapped else sides
                winner = {"NS": ns, "EW": ew}.get(leg.winner)
                played = ", ".join(deals.get(leg.match, ())) or None
                rows.append(
                    [number, pairing.table, stage, ns, ew, *_score(leg), winner, _note(leg), played]
                    + seated[leg.match]
                )
        for pk in history.byes_of(number):
            rows.append(
                [number, None, None, labels[pk], *[None] * (len(scores) + 2), bye, *[None] * 6]
            )
    return rows


def _score(leg: LegState) -> list[Cell]:
    if not leg.is_finished or leg.is_no_show:
        return [None] * (2 if leg.fixed_deals else 4)
    if leg.fixed_deals:
        return [leg.ns_points, leg.ew_points]
    points = (leg.ns_points, leg.ew_points) if leg.deal_count else (None, None)
    return [leg.ns_victory_points, leg.ew_victory_points, *points]


def _note(leg: LegState) -> str | None:
    if not leg.is_finished:
        return str(Match.Status(leg.status).label)
    return Result.of_match(leg).note or None


def _date_and_players_by_match(tournament: Tournament, names: Names) -> dict[int, list[Cell]]:
    """When each match was played, by the club's clock, and who sat down to it."""
    matches = Match.objects.filter(leg__pairing__round__tournament=tournament)
    rows = list(matches.values_list("pk", "played_at", "ns__a", "ns__b", "ew__a", "ew__b"))
    teams = Team.objects.filter(Q(pk__in=matches.values("ns")) | Q(pk__in=matches.values("ew")))
    players = Player.objects.filter(Q(pk__in=teams.values("a")) | Q(pk__in=teams.values("b")))
    called, zone = names.by_id(players), tournament.club.zone
    return {
        match: [
            at and at.astimezone(zone).replace(tzinfo=None, microsecond=0),
            *(called[player] for player in seats),
        ]
        for match, at, *seats in rows
    }


def _deals_by_match(tournament: Tournament) -> dict[int, list[str]]:
    logs = RoundLog.objects.filter(
        match__leg__pairing__round__tournament=tournament, ns_points__isnull=False
    ).exclude(match__table__hidden=True, match__table__closed=False)
    deals: dict[int, list[str]] = {}
    for match, ns, ew in logs.values_list("match", "ns_points", "ew_points"):
        # With a hyphen or a colon, a spreadsheet would read a lone deal as a date or a time.
        deals.setdefault(match, []).append(f"{ns}–{ew}")
    return deals
