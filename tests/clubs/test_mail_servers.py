"""The queue against real mail servers: with TLS and a log-in, down, and refusing."""

import re
import shutil

import pytest

from clubs.accounts.actions import change_email, create_account
from clubs.mail.queue import due_mail, queue_mail
from clubs.models import Mail
from sixtyfive.status.report import report
from sixtyfive.workers.work import drain
from tests.support.factories import make_club
from tests.support.mail import MailServer, accepting, retry_now, tls_context

pytestmark = [pytest.mark.django_db, pytest.mark.filterwarnings("ignore::Warning:aiosmtpd")]
NEW = {"password": "eight of hearts", "again": "eight of hearts"}


def send():
    queue_mail("jo@example.org", "À ce soir", "Texte é", make_club())
    drain()


def warnings():
    return " ".join(line for line in report().warnings if "mail" in line)


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
@pytest.mark.parametrize("scheme", ["smtp+tls", "smtp+ssl"])
def test_mail_waits_for_a_trusted_certificate_and_the_right_password(
    scheme, settings, tmp_path, monkeypatch
):
    context, certificate = tls_context(tmp_path)
    options = {"ssl_context": context, "auth_require_tls": False}
    if scheme == "smtp+tls":
        options = {"tls_context": context, "require_starttls": True}
    login = {"authenticator": accepting(b"club", b"p@ss"), "auth_required": True}
    with MailServer().running(**options, **login) as server:
        server.serve(settings, scheme, "club:wrong@")
        send()
        assert "tried again: SSLCertVerificationError" in warnings()
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        retry_now()
        assert "tried again: SMTP 535" in warnings()
        server.serve(settings, scheme, "club:p%40ss@")
        retry_now()
    (mail,) = server.inbox
    assert (mail["Subject"], mail.get_content()[:7], warnings()) == ("À ce soir", "Texte é", "")


def test_a_server_that_is_down_and_then_busy_gets_the_mail_once_it_recovers(settings):
    server = MailServer().serve(settings)
    send()
    assert "1 mail could not be sent" in warnings() and not due_mail().exists()
    with server.running():
        server.refusal = "451 Try later"
        retry_now()
        assert "SMTP 451" in warnings()
        server.refusal = None
        for _twice in range(2):
            retry_now()
    assert (len(server.inbox), warnings()) == (1, "")


def test_a_permanent_refusal_is_given_up_at_once_and_shown_without_the_address(settings):
    with MailServer().serve(settings).running() as server:
        server.refusal = "550 No jo@example.org here"
        send()
        retry_now()
    assert server.asked == 1
    assert warnings() == "1 mail was given up in the last three days: SMTP 550."
    assert "jo@" not in str(Mail.objects.values())


def test_one_post_to_the_header_stops_the_mail_with_no_cookie(settings, client):
    client.handler.enforce_csrf_checks = True
    with MailServer().serve(settings).running() as server:
        settings.SITE_URL = site = "https://tournaments.of-a-club-with-a-long-name.example.org"
        send()
        (mail,) = server.inbox
        assert mail["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
        raw = dict(mail.raw_items())["List-Unsubscribe"].strip()
        path = re.fullmatch(rf"<{site}(\S+)>", raw)[1]
        assert client.post(path, {"List-Unsubscribe": "One-Click"}).status_code == 200
        send()
        assert len(server.inbox) == 1 and "The mail is stopped" in client.get(path).text
        client.post(path, {"restart": "yes"})
        send()
    assert len(server.inbox) == 2


def test_a_password_link_waits_for_the_server_and_is_not_stored(settings, client):
    server = MailServer().serve(settings)
    create_account(None, "secret-to-come", "seven of spades", "bo@example.org")
    page = client.post("/accounts/forgotten/", {"email": "bo@example.org"}, follow=True).text
    drain()
    assert "on its way" not in page and "could not be sent" in warnings()
    stored = re.search(r"http\S+", Mail.objects.get().body)[0]
    assert client.get(stored).status_code == 404
    with server.running():
        retry_now()
    (mail,) = server.inbox
    assert "account secret-to-come" in mail.get_content() and not mail["List-Unsubscribe"]
    assert client.post(re.search(r"http\S+", mail.get_content())[0], NEW).status_code == 302


def test_a_waiting_password_link_does_not_go_to_an_address_that_was_given_up(settings, client):
    server = MailServer().serve(settings)
    user = create_account(None, "bo", "seven of spades", "old@example.org")
    client.post("/accounts/forgotten/", {"email": "old@example.org"})
    drain()
    change_email(user, "", "seven of spades", "new@example.org")
    with server.running():
        retry_now()
    assert server.inbox == []
