"""Previews of lists at the limits, through the page: `python -m benchmarks.list_preview`.

Each is sent to a new SQLite site, in a process of its own, after a small preview has paid for the
imports. Memory is what that process grows by. Time and memory include the child process that reads
a workbook. Linux and macOS only.
"""

import argparse
import io
import os
import random
import subprocess
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path

MOST_SECONDS, MOST_MB = 2.0, 200
TEAMS, RESULTS = 5000, 30_000
SYLLABLES = [consonant + vowel for consonant in "bcdfglmnprstv" for vowel in "aeiouéè"]


def made_up_names(count: int, seed: int, words: int = 2) -> list[str]:
    rng = random.Random(seed)
    names: set[str] = set()
    while len(names) < count:
        names.add(" ".join("".join(rng.choices(SYLLABLES, k=3)) for _ in range(words)).title())
    return rng.sample(sorted(names), count)


def write_cases(folder: Path) -> None:
    """A file for each case. Those named `entries` go to a tournament, the others to the history."""
    from openpyxl import Workbook

    from common.spreadsheets.writing import write_csv, write_xlsx

    names = made_up_names(2 * TEAMS, seed=1)
    teams = [["Équipe", "Joueur 1", "Joueur 2"]]
    teams += [[f"Trèfle {n}", names[2 * n], names[2 * n + 1]] for n in range(TEAMS)]
    rng, players = random.Random(0), made_up_names(400, seed=2, words=1)
    results = [["date", "a1", "a2", "b1", "b2", "score_a", "score_b"]]
    for n in range(RESULTS):
        day = f"{2010 + n // 2400}-{n // 200 % 12 + 1:02}-{n // 10 % 20 + 1:02}"
        results.append([day, *rng.sample(players, 4), "5", str(n % 5)])
    for name, rows in ("entries", teams), ("results", results):
        (folder / f"{name}.csv").write_bytes(write_csv(rows))
        (folder / f"{name}.xlsx").write_bytes(write_xlsx({"List": rows}))

    # Each of these characters stands for a phrase of eighteen.
    long = [chr(0x4E00 + n) + "\ufdfa" * 99 for n in range(100)]
    pairs = [teams[0][1:], *zip(long[::2], long[1::2], strict=True)]
    (folder / "entries-long-names.csv").write_bytes(write_csv(pairs))
    book = Workbook()
    book.worksheets[0]["A1"] = book.worksheets[0]["CV900000"] = "Ana & Bo"
    book.save(folder / "entries-far-cell.xlsx")


def preview(file: Path) -> bool:
    """Sends a file twice, prints the quicker answer, and says whether it was within the limits."""
    if sys.platform == "win32":
        raise SystemExit("This benchmark needs Linux or macOS.")
    import resource

    from django.test import Client

    from clubs.models import Club, User
    from tournaments.setup.actions import create_tournament

    club = Club.objects.get()
    client = Client(SERVER_NAME="localhost")
    client.force_login(User.objects.get(), "django.contrib.auth.backends.ModelBackend")
    if file.name.startswith("entries"):
        address = f"/tournaments/{create_tournament(None, club, name=file.name).pk}/import/"
    else:
        address = f"/clubs/{club.pk}/history/"
    client.post(address, {"text": "date,a,b,score\n2024-03-31,Ana & Bo,Cy & Di,5-2"})
    unit = 1024**2 if sys.platform == "darwin" else 1024
    idle = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit
    times = []
    for _ in range(2):
        wall, cpu = time.perf_counter(), sum(os.times()[:4])
        answer = client.post(address, {"file": io.BytesIO(file.read_bytes())})
        times.append((time.perf_counter() - wall, sum(os.times()[:4]) - cpu))
    assert (b'name="confirm"' in answer.content) != ("far-cell" in file.name)
    wall, cpu = min(times)
    site = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit - idle
    child = child_peak_mb(file) if file.suffix == ".xlsx" else 0
    print(f"{file.name:24} {wall:5.2f} s  CPU {cpu:5.2f} s  {site + child:4.0f} MB over {idle:.0f}")
    return wall < MOST_SECONDS and site + child < MOST_MB


def child_peak_mb(file: Path) -> float:
    """Measured from a small parent, because a child's peak starts at its parent's size."""
    code = (
        "import contextlib, resource, sys\n"
        "from common.spreadsheets.reading import SpreadsheetError, read_spreadsheet\n"
        "with contextlib.suppress(SpreadsheetError):\n"
        "    read_spreadsheet(sys.stdin.buffer.read(), max_rows=None)\n"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    peak = subprocess.check_output([sys.executable, "-c", code], input=file.read_bytes())
    return int(peak) / (1024**2 if sys.platform == "darwin" else 1024)


def make_site(folder: Path) -> None:
    """A club that knows 10,000 players, none of whom is in the lists."""
    from django.core.management import call_command

    from clubs.models import Club, Player, User
    from common.names import name_key

    call_command("migrate", verbosity=0)
    club = Club.objects.create(name="Club")
    User.objects.create(username="organiser", is_superuser=True)
    names = made_up_names(2 * TEAMS, seed=3)
    Player.objects.bulk_create(Player(club=club, name=name, key=name_key(name)) for name in names)
    write_cases(folder)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--step", type=Path, help=argparse.SUPPRESS)
    if step := parser.parse_args().step:
        import_module("sixtyfive.wsgi")  # Django, set up as the web server has it
        if step.is_dir():
            make_site(step)
            return 0
        return 0 if preview(step) else 1
    with tempfile.TemporaryDirectory() as data, tempfile.TemporaryDirectory() as files:
        for name in ("DATABASE_URL", "REDIS_URL"):
            os.environ.pop(name, None)
        os.environ.update(SIXTYFIVE_DATA=data, DJANGO_SETTINGS_MODULE="sixtyfive.settings")
        command = [sys.executable, "-m", "benchmarks.list_preview", "--step"]
        subprocess.run([*command, files], check=True)
        codes = [subprocess.call([*command, str(file)]) for file in sorted(Path(files).iterdir())]
    return max(codes)


if __name__ == "__main__":
    raise SystemExit(main())
