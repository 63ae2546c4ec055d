"""`sixtyfive rate`: rate a file of results, with no database."""

import gc
from collections.abc import Iterator
from math import sqrt
from typing import BinaryIO

import click

from common.spreadsheets import SpreadsheetError, iter_rows
from ratings.algorithms import Rater, is_provisional, team_rating
from ratings.importing import DATE_ORDERS, AmbiguousDates, Results, rate_results, read_results

# A name, its rating, its deviation and its number of matches.
Line = tuple[str, float, float, int]


@click.command()
@click.argument("file", type=click.File("rb"))
@click.option(
    "--predictions",
    is_flag=True,
    help="Print only, for each row, the chance beforehand that side a wins.",
)
@click.option(
    "--dates", type=click.Choice(DATE_ORDERS), help="How to read a date such as 03/04/2024."
)
def command(file: BinaryIO, predictions: bool, dates: str | None) -> None:
    """Rate the players and partnerships in FILE, a CSV or XLSX file (- is standard input).

    Its columns are date, a1, a2, b1, b2, score_a and score_b. Scores may be on any scale.
    """
    # Nothing here forms a cycle, and searching a long file's rows for one slows the run by a fifth.
    gc.disable()
    try:
        results = read_results(iter_rows(file.read()), dates)
        rater, chances = rate_results(results)
    except AmbiguousDates as error:
        hint = "Add --dates day-first or --dates month-first."
        raise click.ClickException(f"{error} {hint}") from None
    except (SpreadsheetError, OSError) as error:
        raise click.ClickException(str(error)) from None
    finally:
        gc.freeze()
        gc.enable()
    if predictions:
        click.echo(("%.6f\n" * len(chances) % tuple(chances)).encode(), nl=False)
    else:
        players, teams = _lines(rater, results)
        text = "\n".join([*_table("Player", players), "", *_table("Partnership", teams)])
        click.echo(text.encode())


def _lines(rater: Rater, results: Results) -> tuple[list[Line], list[Line]]:
    """Ratings as they stand on the file's last day."""
    names, known = results.names, rater.players
    today = results.dates[-1][0].toordinal()
    for each in known.values():
        each.variance = rater.kind.widen(each.variance, today - each.day)
    players = [(names[n], p.mean, sqrt(p.variance), p.matches) for n, p in known.items()]
    teams = [
        (f"{names[a]} & {names[b]}", *team_rating(known[a], known[b], bond), bond.matches)
        for (a, b), bond in rater.bonds.items()
    ]
    return players, teams


def _table(title: str, lines: list[Line]) -> Iterator[str]:
    yield f"Rank  Rating  Deviation  Matches  {title}"
    lines.sort(key=lambda line: (is_provisional(line[2], line[3]), -line[1]))
    for rank, (name, rating, deviation, matches) in enumerate(lines, 1):
        mark = " (provisional)" if is_provisional(deviation, matches) else ""
        yield f"{rank:4}  {rating:6.0f}  {deviation:9.0f}  {matches:7}  {name}{mark}"
