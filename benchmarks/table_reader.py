"""How much the forgiving table reader costs over the standard library's bare CSV reader."""

import csv
import io
import time
from collections.abc import Callable

import click

from common.spreadsheets import MAX_ROWS, read_rows, write_xlsx
from tournaments.entry_import.parsing import read_entries


def best_cpu_time(work: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


@click.command()
@click.option("--rows", default=100_000, show_default=True)
def main(rows: int) -> None:
    table = [["Équipe", "Joueur 1", "Joueur 2"]]
    table += [[f"Trèfle {n}", f"Hélène Dupré {n}", f"François Cœur {n}"] for n in range(rows)]
    lines = [";".join(row) for row in table]
    data = "\r\n".join(lines).encode()
    bare = best_cpu_time(lambda: list(csv.reader(io.StringIO(data.decode()), delimiter=";")))
    ours = best_cpu_time(lambda: read_rows(data, max_bytes=None, max_rows=None))
    click.echo(f"{rows} rows of CSV: {ours:.2f} s, {ours / bare:.1f} times csv.reader")

    teams = min(rows, MAX_ROWS)
    text = "\r\n".join(lines[: teams + 1]).encode("cp1252")
    book = write_xlsx({"Teams": table[: teams + 1]})
    click.echo(f"{teams} teams from CSV: {best_cpu_time(lambda: read_entries(text)):.2f} s")
    click.echo(f"{teams} teams from XLSX: {best_cpu_time(lambda: read_entries(book)):.2f} s")


if __name__ == "__main__":
    main()
