"""Uploaded bots."""

from sixtyfive.settings.base import switch

SANDBOX = switch("SIXTYFIVE_SANDBOX", True)

BOT_UPLOADS_PER_HOUR = 20
BOT_STORAGE_MB = 200
LADDER_KEEP_DAYS = 30
BOT_LOG_DAYS = 30
