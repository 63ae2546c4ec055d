"""What a machine lacks is told in a sentence, and is never a bot's forfeit."""

import resource

import pytest

from engine.runner import canary, launch
from engine.runner.program import RunnerError
from tests.support.bots import needs_sandbox, play, report, source, zipped
from tests.support.commands import needs_node

pytestmark = needs_sandbox

GARBAGE = """
const table = Array.from({length: 1500000}, (_, n) => ({n, pair: [n, n + 0.5]}));
const recent = [];
require('readline').createInterface({input: process.stdin}).on('line', line => {
  const message = JSON.parse(line);
  if (message.type === 'start') console.log('{"ready": true}');
  if (message.type !== 'play') return;
  for (let n = 0; n < 400000; n++) recent[n % 200000] = [table[n], n, n, n, n, n, n, n, n, n, n];
  console.log(JSON.stringify({card: message.legal[0]}));
});
"""


def node_bot(script):
    return zipped({"bot.toml": 'run = "bot.js"', "bot.js": script})


@pytest.fixture(autouse=True)
def untried_runtimes(monkeypatch):
    monkeypatch.setattr(canary, "_results", {})


@needs_node
@pytest.mark.parametrize("runtime", ["node", "numpy", "binary"])
@pytest.mark.slow
def test_each_offered_runtime_passes_its_canary(runtime):
    assert canary.runtime_problem(runtime) is None


@needs_node
@pytest.mark.slow
def test_a_node_bot_with_a_large_table_may_make_garbage():
    played = report(node_bot(GARBAGE))
    assert played.fault is None and played.peak_memory > 150 << 20


@needs_node
def test_the_memory_that_node_really_uses_is_still_limited():
    hog = "const all = []; for (;;) all.push(Buffer.alloc(1 << 24, 1));"
    assert report(node_bot(hog)).fault.code == "memory"


@needs_node
def test_a_node_that_cannot_start_is_our_failure(monkeypatch):
    monkeypatch.setattr(launch, "node_flags", lambda limits: ["--flag-of-another-version"])
    with pytest.raises(RunnerError, match=r"correct Node\.js bot cannot run .* bad option"):
        play(node_bot(GARBAGE))
    assert report(source("1 / 0")).fault.reason == "crash"


def test_a_library_that_cannot_load_is_our_failure(monkeypatch):
    monkeypatch.setattr("engine.sandbox.runtimes.library_folders", tuple)
    with pytest.raises(RunnerError, match="correct numpy bot cannot run"):
        play(source("import numpy"))


def test_a_low_hard_limit_is_named_in_a_sentence(monkeypatch):
    def cannot_raise_the_limit(host):
        raise RunnerError("Traceback (most recent call last):\nValueError: not allowed")

    real = resource.getrlimit
    monkeypatch.setattr(canary, "what_works", cannot_raise_the_limit)
    assert str(canary.sandbox_problem()).endswith("could not run: ValueError: not allowed")
    monkeypatch.setattr(
        resource, "getrlimit", lambda k: (6 << 30,) * 2 if k == resource.RLIMIT_AS else real(k)
    )
    assert "“ulimit -v” is 6 GB here, and the sandbox needs 64 GB" in str(canary.sandbox_problem())
