from datetime import timedelta

import pytest
from django.utils import timezone

from clubs import mailing
from clubs.models import Mail
from sixtyfive.work import drain
from tests import factories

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
    assert mailing.address_in(text) == address


def test_a_worker_sends_a_mail_once_and_erases_it(club, mailoutbox):
    for _ in range(2):
        mailing.queue_mail("jo@example.org", "Two\nlines", "Text", club, key="reminder")
        drain()
    assert [(mail.to, mail.subject) for mail in mailoutbox] == [(["jo@example.org"], "Two lines")]
    assert list(Mail.objects.values_list("to", "body")) == [("", "")]


def test_a_failed_mail_is_tried_later_and_then_given_up(club, monkeypatch):
    def refuse(*message):
        raise OSError

    monkeypatch.setattr(mailing, "send_mail", refuse)
    mailing.queue_mail("jo@example.org", "Subject", "Text", club)
    while mailing.send_next_mail():
        assert not mailing.due_mail().exists()
        Mail.objects.exclude(due_at=None).update(due_at=timezone.now() - timedelta(seconds=1))
    assert list(Mail.objects.values_list("attempts", "to")) == [(len(mailing.RETRIES) + 1, "")]


def test_nothing_is_queued_without_a_mail_server():
    mailing.queue_mail("jo@example.org", "Subject", "Text", factories.make_club())
    assert not Mail.objects.exists()
