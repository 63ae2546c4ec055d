"""Opens the file of records that a command is given, and words its faults."""

from collections.abc import Iterator
from pathlib import Path

import click

from engine import BadRecord, FalseRecord, MatchRecord, verify_record
from engine.record import RecordText, record_texts


def texts_in(path: str) -> Iterator[RecordText]:
    """The text of each record in a file. `-` is standard input."""
    try:
        with open(0, "rb", closefd=False) if path == "-" else Path(path).open("rb") as file:
            yield from record_texts(file)
    except OSError as error:
        raise click.ClickException(f"cannot read {path}: {error.strerror}") from None
    except BadRecord as error:
        raise click.ClickException(f"cannot read {path}: {error}") from None


def verified(text: RecordText, published_hash: str | None = None) -> MatchRecord:
    try:
        record = text.parse()
        verify_record(record, published_hash)
    except BadRecord as error:
        raise click.ClickException(f"{text.place}: {error}") from None
    except FalseRecord as error:
        place = ", ".join([text.place, *error.place])
        raise click.ClickException(f"{place}: {error.fault}") from None
    return record


def records_in(path: str, wanted: int | None) -> Iterator[tuple[int, MatchRecord]]:
    """Each record with its number, verified; or only the one with the number `wanted`."""
    last = 0
    for text in texts_in(path):
        last = text.number
        if wanted in (None, last):
            yield last, verified(text)
            if wanted:
                return
    if wanted:
        raise click.ClickException(f"there is no match {wanted}: the last in {path} is {last}")
