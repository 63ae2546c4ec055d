"""What confinement costs, and whether the runner's memory stays flat. Needs the sandbox.

python benchmarks/sandbox_cost.py [--matches 60] [--search 5] [--long 1000]
"""

import argparse
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import psutil

from engine import SEATS
from engine.runner.canary import sandbox_problem
from engine.runner.program import Host, Program, workspace
from engine.runner.table import Played, play_table
from engine.starter import STARTERS
from engine.uploads.bundle import Bundle

assert sys.platform == "linux", "The sandbox needs Linux."

GREEDY = Path(__file__).parents[1] / "tests" / "fixtures" / "greedy.py"
FLOODS = {
    "1 MB to standard error at each move": "sys.stderr.write('x' * 2**20)",
    "one endless line": "while True: sys.stdout.write('x' * 2**16)",
}


def cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def play(bot: Program, confined: bool, number: int) -> Played:
    names = dict.fromkeys(SEATS, "bot")
    return play_table(dict.fromkeys(SEATS, bot), names, str(number), Host(confined))


def start_and_exit(number: int) -> None:
    command = [sys.executable, str(GREEDY)]
    for process in [subprocess.Popen(command, stdin=subprocess.DEVNULL) for _ in SEATS]:
        process.wait()


def compare(greedy: Program, matches: int) -> None:
    jobs: dict[str, Callable[[int], object]] = {
        "confined": partial(play, greedy, True),
        "unconfined": partial(play, greedy, False),
        "start and exit": start_and_exit,
    }
    cpu, wall = dict.fromkeys(jobs, 0.0), dict.fromkeys(jobs, 0.0)
    for number in range(matches):
        for name, job in jobs.items():  # In turns, so that a change in load hits all alike.
            cpu_before, wall_before = cpu_seconds(), time.perf_counter()
            job(number)
            cpu[name] += (cpu_seconds() - cpu_before) * 1000 / matches
            wall[name] += (time.perf_counter() - wall_before) * 1000 / matches
    for name in jobs:
        print(f"{name:15} {cpu[name]:6.1f} ms of CPU {wall[name]:6.1f} ms of wall clock")
    for name in ("unconfined", "start and exit"):
        ratios = [times["confined"] / times[name] for times in (cpu, wall)]
        print(f"confined / {name}: {ratios[0]:.2f} CPU, {ratios[1]:.2f} wall")


def compare_search(folder: Path, matches: int) -> None:
    """The search starter in all four seats: as the site runs it, and as `sixtyfive play` does."""
    search = Bundle.read("bot.py", STARTERS["search"].source().encode()).unpack(folder)
    hosts = {"confined": Host(confined=True), "local": Host(confined=False, trusted=True)}
    cpu = dict.fromkeys(hosts, 0.0)
    for number in range(matches + 1):  # The first match of each may compile, and is not counted.
        for name, host in hosts.items():
            before = cpu_seconds()
            bots, names = dict.fromkeys(SEATS, search), dict.fromkeys(SEATS, "search")
            assert play_table(bots, names, str(number), host).record.forfeit is None
            cpu[name] += (cpu_seconds() - before) / matches if number else 0
    print(
        f"search starter: {cpu['confined']:.2f} s of CPU confined, {cpu['local']:.2f} s locally, "
        f"ratio {cpu['confined'] / cpu['local']:.2f}"
    )


def memory() -> str:
    process = psutil.Process()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    size = process.memory_info().rss / 2**20
    return f"{size:.1f} MB resident, peak {peak:.1f} MB, {process.num_fds()} descriptors"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=60, help="for the cost")
    parser.add_argument("--long", type=int, default=1000, help="matches for the memory")
    parser.add_argument("--search", type=int, default=5, help="matches of the search starter")
    options = parser.parse_args()
    if problem := sandbox_problem():
        sys.exit(str(problem))
    with workspace() as folder:
        greedy = Bundle.read(GREEDY.name, GREEDY.read_bytes()).unpack(folder / "greedy")
        compare(greedy, options.matches)
        compare_search(folder / "search", options.search)
        for number in range(1, options.long + 1):
            assert play(greedy, True, number).record.forfeit is None
            if number in (1, options.long // 10, options.long):
                print(f"after match {number}: {memory()}")
        for name, flood in FLOODS.items():
            source = GREEDY.read_text().replace(
                "    return max(l", f"    {flood}\n    return max(l"
            )
            bot = Bundle.read("bot.py", source.encode()).unpack(folder / "flood")
            forfeit = play(bot, True, 0).record.forfeit
            print(f"after {name} ({forfeit.reason if forfeit else 'finished'}): {memory()}")


if __name__ == "__main__":
    main()
