"""What `serve --demo` shows. Every person and club in it is made up."""

from django.db import transaction

from clubs.accounts.actions import create_account
from sixtyfive.demo.bots import start_bot_tournament
from sixtyfive.demo.club import make_club


def create_demo() -> str:
    """Fill an empty site, and return the path of its bot tournament."""
    # With no password, so that nobody can log in as it.
    organiser = create_account(None, "demo", None)
    with transaction.atomic():
        make_club(organiser)
    return start_bot_tournament(organiser).get_absolute_url()
