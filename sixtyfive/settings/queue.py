"""Celery, on Redis at REDIS_URL or else on a folder. Messages only wake workers."""

import re
import ssl
from contextlib import suppress
from typing import Any

from django.core.exceptions import ImproperlyConfigured
from kombu.utils.url import parse_url

from sixtyfive.settings.base import DATA_DIR, env
from sixtyfive.settings.database import DATABASES

REDIS_URL: str = env.str("REDIS_URL", "")
QUEUE_DIR = DATA_DIR / "queue"


def _redis(url: str) -> dict[str, Any]:
    parts = None
    if re.fullmatch(r"rediss?://[^/?#;]*(/\d*)?(\?ssl_\w+=[^&]+(&ssl_\w+=[^&]+)*)?", url):
        with suppress(ValueError, KeyError):
            parts = parse_url(url)
    if parts is None:
        raise ImproperlyConfigured(
            "REDIS_URL must look like redis://host:6379/0 or redis://:password@host:6379/0, with "
            "any punctuation in the password percent-encoded. Leave it unset for the embedded "
            "broker."
        )
    # Left to itself, kombu accepts any certificate.
    tls = {"ssl_cert_reqs": ssl.CERT_REQUIRED, **parts.get("ssl", {})}
    return {
        "broker_url": url.partition("?")[0],
        "broker_use_ssl": url.startswith("rediss") and tls,
        "broker_transport_options": {
            # Two sites may share one Redis.
            "global_keyprefix": f"sixtyfive:{DATABASES['default']['NAME']}:",
            "socket_connect_timeout": 1,
            "socket_timeout": 2,
            "max_retries": 0,
            # Kept in Redis, an acknowledgement that fails leaves the worker waiting for ever.
            # Without them nothing is delivered again, so the visibility timeout plays no part.
            "ack_emulation": False,
        },
    }


_EMBEDDED = {
    # Unused, but kombu warns of a broker without a host.
    "broker_url": "localhost",
    "broker_transport": "sixtyfive.workers.broker:Transport",
    "broker_transport_options": {"folder": str(QUEUE_DIR), "polling_interval": 0.02},
}

CELERY: dict[str, Any] = {
    **(_redis(REDIS_URL) if REDIS_URL else _EMBEDDED),
    # A Redis that is full or read-only answers with an error, which would end the worker.
    "broker_channel_error_retry": True,
    "broker_connection_max_retries": None,
    "broker_connection_retry_on_startup": True,
    "task_acks_late": True,
    "task_ignore_result": True,
    # The sweeper repeats a lost message, so no request waits for a broker that is down.
    "task_publish_retry": False,
    "worker_cancel_long_running_tasks_on_connection_loss": False,
    "worker_enable_remote_control": False,
    "worker_prefetch_multiplier": 1,
}
