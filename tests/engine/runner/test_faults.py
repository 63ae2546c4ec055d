"""Each way for a bot to go wrong costs it the match, with a valid record and a reason."""

import json
import shutil

import pytest

from engine.runner.program import RunnerError
from tests.support.bots import PATIENT, needs_sandbox, play, report, source

pytestmark = needs_sandbox

QUICK = {"move_ms": 500, "wait_ms": 0}
MOVES = {
    "debug text": ("print('thinking about', 3)", "bad_reply", "“thinking about 3”"),
    "a list": ("print('[1]')", "bad_reply", "standard error"),
    "no card": ("print('{\"ready\": true}')", "bad_reply", "instead of a card"),
    "nothing chosen": ("message['legal'] = [None]", "bad_reply", "always choose"),
    "deep nesting": ("print('[' * 50000)", "bad_reply", "not a JSON object"),
    "binary": ("os.write(1, b'\\xff\\0\\x1b\\n')", "bad_reply", "“���”"),
    "endless line": ("while True: os.write(1, b'x' * 9999)", "bad_reply", "over 64 KB"),
    "wrong card": ("message['legal'] = ['2X']", "illegal_card", "“2X”"),
    "sleeps": ("time.sleep(60)", "timeout", "did not reply"),
    "blank lines for ever": ("while True: print()", "timeout", " s"),
    "raises": ("1 / 0", "crash", "ZeroDivisionError"),
    "exits": ("sys.exit()", "crash", "status 0"),
    "aborts": ("os.abort()", "crash", "SIGABRT"),
    "closes its output": ("os.close(1); os.close(2); time.sleep(60)", "crash", "closed"),
    # Were these taken for a kill from outside, a losing bot would get a replay.
    "kills itself": ("os.kill(os.getpid(), 9)", "crash", "PermissionError"),
    "terminates itself": ("import signal; signal.raise_signal(15)", "crash", "PermissionError"),
    "fails again in cleaning up": (
        "class Kept:\n    def __del__(self): [][0]\nkept = Kept(); 1 / 0",
        "crash",
        "ZeroDivisionError",
    ),
    "memory": ("bytearray(600 << 20)", "memory", "512 MB"),
}


@pytest.mark.parametrize(("move", "reason", "words"), MOVES.values(), ids=MOVES)
def test_fault_in_a_move(move, reason, words):
    played = play(source(move=move), **(QUICK if reason == "timeout" else {}))
    forfeit, seat = played.record.forfeit, played.reports["N"]
    assert (forfeit.seat, forfeit.reason, played.record.winner) == ("N", reason, "EW")
    assert words in str(seat.fault)
    assert json.loads(seat.last_message)["type"] == "play"


HOGS = {
    "threads": (
        "import threading\nthreading.stack_size(1 << 18)\n"
        "for _ in range(40): threading.Thread(target=time.sleep, args=[60]).start()"
    ),
    "scratch": "for n in range(300): open(f'{os.environ[\"HOME\"]}/{n}', 'w').close()",
    "scratch, in deleted files": (
        "import tempfile\nfor _ in range(3): tempfile.TemporaryFile().write(bytes(8 << 20))"
    ),
    "scratch, nested deep": (
        "os.chdir(os.environ['HOME'])\nfor _ in range(3000): os.mkdir('d'); os.chdir('d')"
    ),
    "memory, made read-only": """
import ctypes, mmap
kept = []
for _ in range(4):
    kept.append(mmap.mmap(-1, 30 << 20, mmap.MAP_PRIVATE | mmap.MAP_POPULATE))
    start = ctypes.c_void_p(ctypes.addressof(ctypes.c_char.from_buffer(kept[-1])))
    assert ctypes.CDLL(None).mprotect(start, 30 << 20, mmap.PROT_READ) == 0
""",
}


@pytest.mark.parametrize("name", HOGS)
def test_limits_that_the_kernel_does_not_hold(name, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    assert report(source(HOGS[name]), memory=100 << 20).fault.code == name.split(",")[0]
    assert not list(tmp_path.iterdir())


SPIN = "exec('while True: pass')"
IN_A_THREAD = f"import threading; threading.Thread(target=lambda: {SPIN}).start(); time.sleep(600)"


@pytest.mark.parametrize("move", [SPIN, IN_A_THREAD], ids=["main thread", "another"])
def test_the_cpu_time_of_every_thread_is_charged(move):
    assert report(source(move=move), move_ms=200).fault.code == "too_slow"


def test_start_up_has_more_time_than_a_move():
    assert report(source("while time.process_time() < 0.7: pass"), move_ms=500).fault is None


def test_waiting_is_not_charged_as_cpu():
    bot = source(move="if len(message['hand']) == 12: time.sleep(0.7)")
    assert report(bot, move_ms=500).fault is None


def test_a_reply_without_its_line_end_is_quoted():
    bot = "import time; print('{\"ready\": true}\\n{}', end=''); time.sleep(60)"
    assert "“{}” and never ended" in str(report(bot, **QUICK).fault)


FORBIDDEN = {
    "import asyncio; asyncio.run(asyncio.sleep(0))": "no_sockets",
    "import multiprocessing; multiprocessing.Pool(2)": "no_processes",
    "import subprocess; subprocess.run([sys.executable, '-V'])": "no_processes",
    "import logging; logging.basicConfig(filename='bot.log')": "refused",
}


@pytest.mark.parametrize("setup", FORBIDDEN)
def test_ordinary_code_that_the_sandbox_forbids_is_told_what_to_do_instead(setup):
    assert report(source(setup)).fault.code == FORBIDDEN[setup]


def test_an_unconfined_bots_error_is_not_put_down_to_the_sandbox():
    assert report("raise PermissionError('not permitted')", confined=False).fault.code == "failed"


def test_a_bot_that_stops_reading_forfeits_where_a_reply_is_due():
    played = report("import time; print('{\"ready\": true}'); time.sleep(60)", **QUICK)
    assert played.fault.code == "silent" and '"play"' in played.last_message


def test_endless_standard_error_is_cut_and_the_match_goes_on():
    setup = """
    import threading
    print('first words', file=sys.stderr)
    def flood():
        while True: os.write(2, b'x' * 9999)
    threading.Thread(target=flood, daemon=True).start()
    """
    played = report(source(setup, "os.write(2, bytes(200_000))"))
    assert played.fault is None and played.log.startswith("first words")
    assert "bytes cut" in played.log and len(played.log) < 33_000 and "\0" not in played.log


def test_windows_habits_are_accepted():
    bot = source("sys.stdout.reconfigure(newline='\\r\\n', encoding='utf-8-sig')")
    assert report("\ufeff" + bot.replace("\n", "\r\n")).fault is None


def test_of_two_broken_sides_the_first_to_fault_loses():
    played = play("raise SystemExit(1)", "ESW")
    assert (played.record.forfeit.seat, played.record.winner) == ("E", "NS")
    assert [seat for seat, said in played.reports.items() if said.fault] == ["E"]


def test_a_bot_hears_the_whole_protocol_and_nothing_of_the_cards_seed(monkeypatch):
    monkeypatch.setattr("engine.runner.process.GRACE_SECONDS", 60)
    echo = "sys.stdin = (print(line, end='', file=sys.stderr) or line for line in sys.stdin)"
    setup = f"print(sys.argv, os.environ, file=sys.stderr)\n{echo}"
    log = report(source(setup)).log
    start, first, *_, deal_end, end = map(json.loads, log.splitlines()[1:])
    fixed = {"type": "start", "protocol": 1, "seat": "N", "target": 1, "move_ms": PATIENT.move_ms}
    assert start == fixed | {"seed": start["seed"]}
    assert (len(first["hand"]), len(deal_end["tricks"]), end["type"]) == (12, 12, "end")
    # 31 bits cannot determine a deal, and nothing else that the bot sees comes from the seed.
    assert 0 <= start["seed"] < 2**31 and "test cards" not in log


def test_a_crash_while_our_disk_is_full_is_our_fault(monkeypatch):
    full = shutil.disk_usage(".")._replace(free=0)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: full)
    with pytest.raises(RunnerError, match="full"):
        play(source(move="raise OSError(28, 'No space left on device')"))
    assert play(source(move="bytearray(600 << 20)")).record.forfeit.reason == "memory"
    assert play(source()).record.forfeit is None
