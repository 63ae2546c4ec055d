"""Confined bots get the engine already compiled, and can change it for nobody."""

import pytest

from engine.sandbox import kernels
from tests.support.bots import needs_sandbox, report, source

pytestmark = needs_sandbox
pytest.importorskip("numba")

COUNT_THEN_SPOIL = """
import pathlib, engine.precompile
engine.precompile.main()
modules = [module for name, module in sys.modules.items() if name.startswith('engine.')]
stats = [f.stats for module in modules for f in vars(module).values() if hasattr(f, 'py_func')]
print(any(s.cache_hits for s in stats), any(s.cache_misses for s in stats), file=sys.stderr)
for folder in (os.environ['SIXTYFIVE_KERNELS'], os.environ['HOME']):
    try:
        for file in pathlib.Path(folder).rglob('*.nb?'):
            file.write_bytes(b'spoilt')
        print('wrote', file=sys.stderr)
    except PermissionError:
        print('refused', file=sys.stderr)
"""


@pytest.fixture(autouse=True)
def forget_the_folder():
    kernels._compiled_folder.cache_clear()
    yield
    kernels._compiled_folder.cache_clear()


@pytest.mark.slow
def test_a_bot_compiles_nothing_and_what_it_writes_ends_with_its_match():
    for _ in range(2):
        played = report(source(COUNT_THEN_SPOIL))
        assert (played.fault, played.log) == (None, "True False\nrefused\nwrote\n")


def test_a_bot_that_does_not_use_the_engine_waits_for_no_compiling(monkeypatch):
    monkeypatch.setattr(kernels, "shared_kernels", lambda: pytest.fail("compiled"))
    assert report(source()).fault is None


def test_without_a_writable_cache_nothing_is_shared(monkeypatch):
    monkeypatch.setattr("engine.kernel_cache.writable_folder", lambda name: None)
    assert kernels.shared_kernels() is None


def test_a_cache_that_was_emptied_is_filled_again(monkeypatch, tmp_path):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(kernels, "_compile_into", lambda folder: folder.mkdir())
    kernels.shared_kernels().rmdir()
    assert kernels.shared_kernels().exists()
