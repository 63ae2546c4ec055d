"""The set-up of `.venv`, with the installers replaced by ones that fail or succeed."""

import shutil

import pytest

from scripts import environment


@pytest.fixture
def venv(tmp_path, monkeypatch):
    """A working environment, made for an earlier lock file."""
    folder = tmp_path / ".venv"
    python = environment.program(folder, "python")
    python.parent.mkdir(parents=True)
    python.write_text("old")
    (folder / "ready-to-run").write_text("an earlier lock")
    monkeypatch.setattr(environment, "VENV", folder)
    monkeypatch.setattr(environment, "KEPT", tmp_path / ".venv-kept")
    monkeypatch.setattr(environment, "install_with_uv", lambda for_tests: False)
    return folder


def pip_that(monkeypatch, venv, ends):
    def succeeds(*command):
        if "venv" not in command:
            return ends()
        shutil.rmtree(venv, ignore_errors=True)
        environment.program(venv, "python").parent.mkdir(parents=True)
        return environment.program(venv, "python").write_text("new")

    monkeypatch.setattr(environment, "succeeds", succeeds)


def interrupt():
    raise KeyboardInterrupt


@pytest.mark.parametrize("ends", [lambda: False, interrupt])
def test_a_failed_installation_keeps_the_old_environment(venv, monkeypatch, ends):
    pip_that(monkeypatch, venv, ends)
    with pytest.raises((SystemExit, KeyboardInterrupt)):
        environment.set_up(for_tests=False)
    assert environment.program(venv, "python").read_text() == "old"
    assert (venv / "ready-to-run").read_text() == "an earlier lock"


def test_so_does_one_that_was_killed(venv, monkeypatch):
    venv.rename(environment.KEPT)
    venv.mkdir()
    pip_that(monkeypatch, venv, lambda: False)
    with pytest.raises(SystemExit, match="has been kept"):
        environment.set_up(for_tests=False)
    assert environment.program(venv, "python").read_text() == "old"


def test_a_complete_installation_replaces_it(venv, monkeypatch):
    pip_that(monkeypatch, venv, lambda: True)
    environment.set_up(for_tests=False)
    assert environment.program(venv, "python").read_text() == "new"
    assert list(venv.parent.iterdir()) == [venv]


def test_windows_on_arm_is_told_to_use_x64_python(venv, monkeypatch):
    monkeypatch.setattr(environment.sysconfig, "get_platform", lambda: "win-arm64")
    with pytest.raises(SystemExit, match="x64"):
        environment.set_up(for_tests=False)
