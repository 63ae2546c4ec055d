import re
from datetime import timedelta

import pytest
from django.utils import timezone

from clubs.mail import mailboxes, queue
from clubs.models import Mail
from sixtyfive.workers.work import drain
from tests.support import factories
from tests.support.serving import wait_for

pytestmark = pytest.mark.django_db


@pytest.fixture
def club(settings):
    settings.SENDS_MAIL = True
    return factories.make_club()


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("06 12 34 56 78, jo@example.org", "jo@example.org"),
        ("Jo <jo@example.org>.", "jo@example.org"),
        ("mail:jo@example.org/06 12", "jo@example.org"),
        ("ask Jo @ the bar", ""),
    ],
)
def test_an_address_is_found_in_free_text(text, address):
    assert mailboxes.address_in(text) == address


def test_a_worker_sends_a_mail_once_and_erases_it(club, mailoutbox):
    for _ in range(2):
        queue.queue_mail("jo@example.org", "Two\nlines", "Text", club, key="reminder")
        drain()
    assert [(sent.to, sent.subject) for sent in mailoutbox] == [(["jo@example.org"], "Two lines")]
    assert list(Mail.objects.values_list("to", "body")) == [("", "")]


def test_a_failed_mail_is_tried_later_and_then_given_up(club, monkeypatch):
    def refuse(*message):
        raise OSError

    monkeypatch.setattr(queue.EmailMessage, "send", refuse)
    queue.queue_mail("jo@example.org", "Subject", "Text", club)
    while queue.send_next_mail():
        assert not queue.due_mail().exists()
        Mail.objects.exclude(due_at=None).update(due_at=timezone.now() - timedelta(seconds=1))
    assert list(Mail.objects.values_list("attempts", "to")) == [(len(queue.RETRIES) + 1, "")]


def test_nothing_is_queued_without_a_mail_server():
    queue.queue_mail("jo@example.org", "Subject", "Text", factories.make_club())
    assert not Mail.objects.exists()


@pytest.mark.slow
def test_two_real_workers_send_each_mail_once(new_site, tmp_path):
    server = {
        "SIXTYFIVE_EMAIL_URL": f"filemail:///{tmp_path}",
        "SIXTYFIVE_EMAIL_FROM": "a@b.example",
    }
    site = new_site(SIXTYFIVE_SITE_URL="http://127.0.0.1", **server).start("--workers", "2")
    api = site.api(site.admin_token)
    club = api.ok("post", "clubs/", name="Club")["id"]
    options = {"name": "Sunday", "kind": "people", "format": "swiss", "capacity": 1}
    route = f"tournaments/{api.ok('post', 'tournaments/', club=club, **options)['id']}/"
    addresses = [f"zoe{number}@example.org" for number in range(10)]
    for address in addresses:
        api.ok("post", f"{route}entries/", players=[address, f"Jo {address}"], contact=address)
    api.ok("patch", route, capacity=10)

    def sent():
        texts = (file.read_text() for file in tmp_path.iterdir())
        return sorted(re.findall(r"^To: (\S+)", "\n".join(texts), re.MULTILINE))

    wait_for(lambda: len(sent()) >= 9)
    site.stop()
    assert sent() == addresses[1:]
