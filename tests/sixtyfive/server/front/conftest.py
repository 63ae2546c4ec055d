import pytest
from django.core.signals import request_started

from tests.support.fronting import front  # noqa: F401


@pytest.fixture
def reached_django():
    paths = []

    def note(scope, **_):
        paths.append(scope["path"])

    request_started.connect(note)
    yield paths
    request_started.disconnect(note)
