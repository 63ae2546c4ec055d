import pytest
from click.testing import CliRunner
from rest_framework.test import APIClient

from sixtyfive.cli import adduser

pytestmark = pytest.mark.django_db


@pytest.fixture
def run(monkeypatch):
    # The test database is already open and up to date.
    monkeypatch.setattr(adduser, "open_site", lambda: None)
    return lambda *arguments: CliRunner().invoke(adduser.adduser, arguments)


def test_the_last_line_is_a_working_token(run):
    result = run("Hélène", "--admin")
    assert result.stdout.split() == result.output.splitlines()[-1:]
    me = APIClient().get("/api/v1/me/", HTTP_AUTHORIZATION=f"Token {result.stdout.strip()}").data
    assert (me["username"], me["admin"]) == ("Hélène", True)
    assert "/accounts/reset/" in result.stderr


def test_reset_prints_a_link(run, client):
    run("bo")
    assert "password for bo" in client.get(run("BO", "--reset").stdout.strip()).text


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["BO"], "already exists"), (["a b"], "no spaces"), (["al", "--reset"], "no account")],
)
def test_mistakes(run, arguments, message):
    run("bo")
    result = run(*arguments)
    assert (result.exit_code, result.stdout) == (1, "") and message in result.stderr
