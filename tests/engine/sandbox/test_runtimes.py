"""Real bots in each offered language, with threads, confined."""

import os
import shutil
import subprocess
from types import SimpleNamespace

import pytest

from engine.runner.program import RunnerError
from tests.support.bots import GREEDY, needs_sandbox, play, report, source, zipped
from tests.support.commands import needs_node

pytestmark = needs_sandbox

NODE = """
const {Worker} = require('worker_threads');
const worker = new Worker(`require('worker_threads').parentPort.on('message', legal =>
  require('worker_threads').parentPort.postMessage(legal[0]))`, {eval: true});
worker.on('message', card => console.log(JSON.stringify({card})));
require('readline').createInterface({input: process.stdin}).on('line', line => {
  const message = JSON.parse(line);
  if (message.type === 'start') console.log('{"ready": true}');
  if (message.type === 'play') worker.postMessage(message.legal);
}).on('close', () => process.exit());
"""
C = r"""
#include <pthread.h>
#include <stdio.h>
#include <string.h>
static char line[1 << 16];
static void *find(void *key) { return strstr(line, key); }
int main(void) {
  while (fgets(line, sizeof line, stdin)) {
    pthread_t thread;
    void *legal;
    if (pthread_create(&thread, NULL, find, "\"legal\"")) return 3;
    pthread_join(thread, &legal);
    if (strstr(line, "\"start\"")) puts("{\"ready\": true}");
    if (legal) printf("{\"card\": \"%.2s\"}\n", strchr(legal, '[') + 2);
    FLUSH;
  }
}
"""
needs_cc = pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")


def compiled(folder, *flags):
    command = ["cc", "-x", "c", "-", "-pthread", "-o", folder / "bot", *flags]
    subprocess.run(command, input=C, text=True, check=True)
    # `zipped` sets no run bit, like many zip tools.
    return zipped({"bot.toml": 'run = ["./bot"]', "bot": (folder / "bot").read_bytes()})


def test_greedy_plays_the_same_match_confined_or_not():
    confined = play(GREEDY.read_text(), "NESW", target=5).record
    assert confined.forfeit is None
    assert confined == play(GREEDY.read_text(), "NESW", confined=False, target=5).record


def test_python_with_threads_and_the_standard_library():
    setup = """
    import decimal, hashlib, random, secrets, sqlite3, zlib
    from concurrent.futures import ThreadPoolExecutor
    pool = ThreadPoolExecutor(8)
    assert __name__ == '__main__' and os.path.exists(__file__)
    """
    assert report(source(setup, "assert sum(pool.map(abs, range(8))) == 28", "exit()")).log == ""


def test_numpy_and_the_engine():
    setup = "import numpy, engine\nsquare = numpy.random.default_rng(1).random((50, 50))"
    played = report(
        source(setup, "numpy.linalg.inv(square @ square); engine.View.from_json(message)")
    )
    assert (played.fault, played.log) == (None, "")


def test_numba_and_the_engines_fast_path():
    pytest.importorskip("numba")
    setup = (
        "import engine.fast, numba\n@numba.njit(cache=True)\ndef one(): return 1\nassert one() == 1"
    )
    played = report(source(setup))
    assert (played.fault, played.log) == (None, "")


@pytest.mark.parametrize("run", ['["python3", "-u", "main.py"]', '["python", "-m", "main"]'])
def test_own_modules_come_first(run):
    files = {"main.py": source("import engine; assert engine.MINE"), "engine.py": "MINE = True"}
    assert report(zipped(files | {"bot.toml": f"run = {run}"})).fault is None


@needs_node
def test_node_with_a_worker_thread():
    played = report(zipped({"bot.toml": 'run = ["node", "bot.js"]', "bot.js": NODE}))
    assert (played.fault, played.log) == (None, "")


@needs_node
def test_node_out_of_memory():
    hog = "const all = []; for (;;) all.push(Buffer.alloc(1 << 28));"
    assert report(zipped({"bot.toml": 'run = "bot.js"', "bot.js": hog})).fault.code == "memory"


@needs_node
@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("import 'lodash'", "imports “lodash”"),
        ("throw 'oops'", "error: oops"),
        ("(await import('child_process')).execSync('true')", "Use threads"),
        ("(await import('fs')).writeFileSync('log.txt', '')", "$TMPDIR"),
    ],
)
def test_a_node_bot_is_told_its_mistake(script, words):
    assert words in str(report(zipped({"bot.toml": 'run = "bot.mjs"', "bot.mjs": script})).fault)


@needs_cc
@pytest.mark.parametrize("flags", [["-static"], []], ids=["static", "dynamic"])
def test_binary_with_threads_that_lost_its_run_bit(tmp_path, flags):
    assert report(compiled(tmp_path, "-DFLUSH=fflush(stdout)", *flags)).fault is None


@needs_cc
def test_binary_that_does_not_flush_is_told_to(tmp_path):
    bot = compiled(tmp_path, "-DFLUSH=if (!legal) fflush(stdout)", "-static")
    fault = report(bot, move_ms=500, wait_ms=0).fault
    assert fault.reason == "timeout" and "Flush" in str(fault)


@pytest.mark.parametrize("confined", [True, False])
def test_binary_for_another_machine_is_the_bots_fault(confined):
    bot = zipped({"bot.toml": 'run = ["./bot"]', "bot": b"\x7fELF" + bytes(100)})
    fault = report(bot, confined=confined).fault
    assert fault.reason == "crash" and "format error" in str(fault)


def test_a_noexec_temporary_folder_is_our_failure(monkeypatch):
    monkeypatch.setattr("os.statvfs", lambda path: SimpleNamespace(f_flag=os.ST_NOEXEC))
    with pytest.raises(RunnerError, match="noexec"):
        play(zipped({"bot.toml": 'run = ["./bot"]', "bot": b"\x7fELF"}))
