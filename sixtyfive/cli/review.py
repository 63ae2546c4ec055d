"""`sixtyfive review`: where the players of a record lost points."""

import json
from collections.abc import Sequence

import click

from engine import SEATS, MatchRecord
from engine.review import Move, review_match
from sixtyfive.cli.record_files import records_in


@click.command()
@click.argument("file")
@click.option("--match", "wanted", type=click.IntRange(min=1), metavar="N", help="Only match N.")
@click.option(
    "--seat",
    "seats",
    type=click.Choice(SEATS, case_sensitive=False),
    metavar="N|E|S|W",
    multiple=True,
    help="Only this seat's cards; may be repeated.",
)
@click.option("--costly", is_flag=True, help="Only the costliest moves.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each match.")
def command(
    file: str, wanted: int | None, seats: Sequence[str], costly: bool, as_json: bool
) -> None:
    """For each card in the match records of FILE, show what `expert` would have played from that
    seat's view, and the points it thinks were lost. A * marks each deal's costliest moves.

    A match takes a few seconds. Give - to read standard input.
    """
    seats = [seat for seat in SEATS if seat in (seats or SEATS)]
    for found, record in records_in(file, wanted):
        click.echo(f"Reviewing match {found}...", err=True)
        review = review_match(record)
        review["moves"] = [
            move
            for move in review["moves"]
            if move["seat"] in seats and (move["costly"] or not costly)
        ]
        review["lost"] = {seat: review["lost"][seat] for seat in seats}
        if as_json:
            click.echo(json.dumps({"match": found, **review}))
        else:
            _print_moves(found, record, review["moves"])
            _print_totals(record, review["lost"])


def _print_moves(match: int, record: MatchRecord, moves: list[Move]) -> None:
    for number, deal in enumerate(record.deals, 1):
        points = deal.points
        score = f"NS {points['NS']}, EW {points['EW']}" if points else "cut short by a forfeit"
        click.secho(f"Match {match}, deal {number}: {score}", bold=True)
        shown = [move for move in moves if move["deal"] == number]
        if shown:
            click.echo("  Trick  Seat  Table     Played  Expert  Lost    Hand")
        for move in shown:
            index, seat = move["index"], move["seat"]
            table = " ".join(deal.plays[index - index % 4 : index])
            hand = " ".join(card for card in deal.hands[seat] if card not in deal.plays[:index])
            lost = "" if move["card"] == move["best"] else f"{move['lost']:.2f}"
            click.secho(
                f"  {move['trick']:5}  {seat:4}  {table:8}  {move['card']:6}  {move['best']:6}  "
                f"{lost:>4} {'*' if move['costly'] else ' '}  {hand}",
                fg="red" if move["costly"] else None,
            )
        click.echo()


def _print_totals(record: MatchRecord, lost: dict[str, float]) -> None:
    click.secho("Points lost", bold=True)
    for seat, points in lost.items():
        # A name comes from the file, and must not steer the terminal.
        name = "".join(c if c.isprintable() else "?" for c in record.seats[seat])
        click.echo(f"  {seat}  {points:5.1f}  ({points / len(record.deals):.2f} a deal)  {name}")
    click.echo()
