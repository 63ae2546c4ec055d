"""Shorter paths through the parts of Django 5.2 that every page calls.

Each gives the answer that Django's own gives, which a test checks.
"""

import threading
from functools import lru_cache
from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.contrib.staticfiles.storage import StaticFilesStorage
from django.db.models import QuerySet
from django.urls import base as urls
from django.utils import timezone
from django.utils.translation import trans_real

from clubs.models import User
from common.prepared import prepared


def take_shortcuts() -> None:
    """Take the shortcuts for which Django has no setting.

    Together they save about a tenth of the time of the pages in `benchmarks.site.logged_in`.
    """
    # Django runs only in threads here, so these need not follow asynchronous tasks.
    for owner, name in (trans_real, "_active"), (urls, "_prefixes"), (urls, "_urlconfs"):
        getattr(owner, name)  # Fails at once if a later Django has dropped the name.
        setattr(owner, name, threading.local())
    # A back end of our own would log everyone out, since each session names Django's.
    ModelBackend.get_user = _active_user  # type: ignore[method-assign, assignment]


def _active_user(self: ModelBackend, user_id: int) -> User | None:
    return next(filter(self.user_can_authenticate, _users(user_id)), None)


@prepared
def _users(pk: int) -> QuerySet[User]:
    return User.objects.filter(pk=pk)


class StaticFiles(StaticFilesStorage):
    """Named in `STORAGES`."""

    url = lru_cache(256)(StaticFilesStorage.url)


class SessionStore(db.SessionStore):
    """Named by `SESSION_ENGINE`. Its name salts the stored sessions, so it must stay Django's."""

    def load(self) -> dict[str, Any]:
        for session in _sessions(self.session_key or ""):
            if session.expire_date > timezone.now():
                return self.decode(session.session_data)
        return super().load()


@prepared
def _sessions(key: str) -> QuerySet[Session]:
    return Session.objects.filter(session_key=key)
