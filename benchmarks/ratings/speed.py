"""`sixtyfive rate` against openskill: `python -m benchmarks.ratings.speed [--matches 200000]`.

Our time is the whole command's. openskill's is only that of predicting and rating.
"""

from datetime import date, timedelta
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import click

from benchmarks.ratings.peers import OpenSkill
from benchmarks.ratings.real import run_command, run_peer
from benchmarks.ratings.simulation import SKILL, play
from common.spreadsheets.reading import read_spreadsheet
from ratings.importing.results import read_results


def made_up_file(matches: int, players: int = 400) -> str:
    random = Random(0)
    skills = [random.gauss(0, SKILL) for _ in range(players)]
    lines = ["date,a1,a2,b1,b2,score_a,score_b"]
    for number in range(matches):
        p, q, r, s = random.sample(range(players), 4)
        ours, theirs, _, _ = play(random, skills[p] + skills[q] - skills[r] - skills[s])
        day = date(2000, 1, 1) + timedelta(weeks=number // 200)
        lines.append(f"{day},p{p},p{q},p{r},p{s},{ours},{theirs}")
    return "\n".join(lines)


@click.command()
@click.option("--matches", default=200_000, show_default=True)
@click.option("--runs", default=3, show_default=True, help="The best run of each counts.")
def main(matches: int, runs: int) -> None:
    text = made_up_file(matches)
    played = read_results(read_spreadsheet(text, max_bytes=None, max_rows=None).rows).matches
    with TemporaryDirectory() as folder:
        file = Path(folder, "results.csv")
        file.write_text(text)
        times = [
            (run_command(file, played)[1], run_peer(OpenSkill, played)[1]) for _ in range(runs)
        ]
    ours, theirs = map(min, zip(*times, strict=True))
    print(f"sixtyfive rate: {matches / ours:.0f} matches/s; openskill: {matches / theirs:.0f}")
    print(f"Ratio: {theirs / ours:.1f}")


if __name__ == "__main__":
    main()
