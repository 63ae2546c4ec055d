"""A conftest that imports this fixture gets the same lots and cards on every run."""

from itertools import count

import pytest

from engine import derive_seed
from games.actions import practice
from games.bots import duplicates
from tournaments.setup import actions as setup


@pytest.fixture(autouse=True)
def fixed_seeds(monkeypatch):
    numbers = count()
    for module in (duplicates, practice, setup):
        monkeypatch.setattr(module, "new_seed", lambda: derive_seed("tests", next(numbers)))
