"""A conftest that imports this fixture gets the same lots and cards on every run."""

from itertools import count

import pytest

from engine import derive_seed
from games.bots import actions
from games.online import actions as online_actions
from tournaments.setup import actions as setup


@pytest.fixture(autouse=True)
def fixed_seeds(monkeypatch):
    numbers = count()
    for module in (actions, online_actions, setup):
        monkeypatch.setattr(module, "new_seed", lambda: derive_seed("tests", next(numbers)))
