"""A real mail server on this machine, and players who ask for mail."""

import socket
import ssl
import subprocess
from contextlib import contextmanager
from email import message_from_bytes, policy

import environ
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from django.utils import timezone

from clubs.models import Mail
from clubs.players.actions import link_player
from sixtyfive.workers.work import drain
from tests.support.factories import make_user
from tournaments.notices import subscribe


class MailServer:
    """Keeps what it accepts in `inbox`. While `refusal` is set, it gives that to each recipient."""

    def __init__(self):
        self.inbox, self.refusal, self.asked = [], None, 0
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]

    async def handle_RCPT(self, server, session, envelope, address, options):
        self.asked += 1
        if not self.refusal:
            envelope.rcpt_tos.append(address)
        return self.refusal or "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.inbox.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"

    @contextmanager
    def running(self, **options):
        server = Controller(self, "127.0.0.1", self.port, ready_timeout=60, **options)
        server.start()
        try:
            yield self
        finally:
            server.stop()

    def serve(self, settings, scheme="smtp", login=""):
        """Have the site send through it, by an address such as `SIXTYFIVE_EMAIL_URL` holds."""
        url = f"{scheme}://{login}127.0.0.1:{self.port}"
        for name, value in environ.Env.email_url_config(url).items():
            setattr(settings, name, value)
        settings.SENDS_MAIL, settings.SITE_URL = True, "http://testserver"
        return self


def tls_context(folder):
    """A server's TLS context, and the file of its certificate, which is signed by itself."""
    key, certificate = folder / "key.pem", folder / "certificate.pem"
    command = (
        "openssl req -x509 -nodes -days 2 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 "
        "-subj /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1"
    )
    files = ["-keyout", key, "-out", certificate]
    subprocess.run([*command.split(), *files], check=True, capture_output=True)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(certificate, key)
    return context, certificate


def accepting(login, password):
    def check(server, session, envelope, mechanism, given):
        return AuthResult(success=tuple(given) == (login, password), handled=False)

    return check


def subscriber(player, name="ann"):
    """An account of the player's club that asks for mail at NAME@example.org."""
    user = make_user(name, player.club, "member")
    user.email = f"{name}@example.org"
    user.save()
    link_player(user, player, user)
    subscribe(user)
    return user


def retry_now():
    Mail.objects.exclude(due_at=None).update(due_at=timezone.now().replace(year=2020, day=1))
    drain()
