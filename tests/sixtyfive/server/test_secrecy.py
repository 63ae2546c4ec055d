import logging
from urllib.parse import quote

import pytest

from sixtyfive.middleware.secrecy import RedactingFormatter, redact

SECRET = "Zm9vYmFyLWJhei1xdXV4_0123456789"
SEAT = "/tables/0b5e3c1a-7d0e-4a53-9f3c-2f1d6c8e9a47/seat/"


@pytest.mark.parametrize(
    "line",
    [
        f"Internal Server Error: /e/{SECRET}/",
        f"Forbidden (CSRF cookie not set.): /invite/{SECRET}/",
        f"<WSGIRequest: GET '/setup/{SECRET}/?lang=fr'>",
        f"Unavailable: {SEAT}{SECRET}/",
        f"/accounts/login/?next={quote(SEAT, safe='')}{SECRET}%2F",
        f"/accounts/reset/MQ/{SECRET}/",
        f"/accounts/login/?next=%2Finvite%2F{SECRET}%2F",
        f"Cannot connect to redis://:{SECRET}@redis:6379/0",
        f"postgres://club:a@b{SECRET}@db/site",
        f"Authorization: Token {SECRET}",
        f"host=db password={SECRET} user=club",
    ],
)
def test_a_secret_is_hidden(line):
    assert SECRET not in redact(line)
    assert "[hidden]" in redact(line)


def test_an_ordinary_line_is_left_alone():
    line = "Unavailable: /api/v1/matches/3/result/: http://127.0.0.1:8000/ Token is missing"
    assert redact(line) == line


def test_the_log_handler_hides_secrets_in_tracebacks_too():
    formatters = [handler.formatter for handler in logging.getLogger().handlers]
    (formatter,) = [each for each in formatters if isinstance(each, RedactingFormatter)]
    error = ValueError(f"no such link: /e/{SECRET}/")
    line = formatter.format(logging.makeLogRecord({"exc_info": (ValueError, error, None)}))
    assert "no such link: /e/[hidden]" in line


@pytest.mark.parametrize("prefix", ["/e/", SEAT, "/invite/", "/setup/", "/accounts/reset/"])
def test_a_private_page_sends_no_path_as_a_referrer(client, db, prefix):
    response = client.get(f"{prefix}{SECRET}/")
    assert response["Referrer-Policy"] == "strict-origin"
    assert "private" in response["Cache-Control"]


def test_other_pages_send_no_referrer_to_other_hosts(client, db):
    assert client.get("/healthz")["Referrer-Policy"] == "same-origin"
