"""The Celery app."""

import os

from celery import Celery
from django.conf import settings

# Celery would let these, meant for some other program, override our settings.
for _name in ("BROKER_URL", "BROKER_READ_URL", "BROKER_WRITE_URL", "RESULT_BACKEND"):
    os.environ.pop(f"CELERY_{_name}", None)

# Celery's Django fixup is left out. It puts the current folder first on `sys.path`, where a bot
# author's own `engine.py` would replace ours, and it reconnects to the database for every task.
app = Celery("sixtyfive", fixups=[], include=["sixtyfive.workers.work"])
app.conf.update(settings.CELERY)
app.set_default()
