"""Uploaded bots."""

import os

from sixtyfive.settings.base import switch

SANDBOX = switch("SIXTYFIVE_SANDBOX", True)

# Where bot authors can install the command from.
KIT_URL = os.environ.get("SIXTYFIVE_KIT_URL", "")

BOT_UPLOADS_PER_HOUR = 20
BOT_STORAGE_MB = 200
LADDER_KEEP_DAYS = 30
BOT_LOG_DAYS = 30
