"""How a match is played: who deals its cards, who reports its result, and which pool rates it.

`Kind` says who plays. Code that needs to know anything else asks the mode.
"""

from django.db import models
from django.utils.translation import gettext_lazy as _


class Mode(models.TextChoices):
    TABLE = "table", _("At a table, with real cards")
    ONLINE = "online", _("Online")
    AUTOMATIC = "automatic", _("Played by bots")

    @property
    def site_deals(self) -> bool:
        """Whether the site deals the cards from a seed, and so can show every card afterwards."""
        return self != Mode.TABLE

    @property
    def takes_sheets(self) -> bool:
        """Whether people may report or correct the result. Otherwise only a worker writes it."""
        return self != Mode.AUTOMATIC

    @property
    def is_rated_in_club(self) -> bool:
        """Whether the club's own pool rates the match. Otherwise the site's pool of bots does."""
        return self != Mode.AUTOMATIC
