"""One line per event on standard output, without secrets."""

import logging

from django.core.exceptions import ImproperlyConfigured

from sixtyfive.settings.base import env

_level = (env.str("SIXTYFIVE_LOG_LEVEL", "") or "WARNING").upper()
if _level not in ("DEBUG", "INFO", "WARNING", "ERROR"):
    raise ImproperlyConfigured("SIXTYFIVE_LOG_LEVEL must be DEBUG, INFO, WARNING or ERROR.")


def _name_our_setting(record: logging.LogRecord) -> bool:
    """Log a refused host name as one line that names our setting.

    Scanners try other host names all day, so there is no traceback.
    """
    record.msg = record.getMessage().replace("ALLOWED_HOSTS", "SIXTYFIVE_ALLOWED_HOSTS")
    record.args = record.exc_info = None
    return True


LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "line": {
            "class": "sixtyfive.middleware.secrecy.RedactingFormatter",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {
        "stdout": {
            "class": "logging.StreamHandler",
            "stream": "ext://sys.stdout",
            "formatter": "line",
        }
    },
    "root": {"handlers": ["stdout"], "level": _level},
    "loggers": {
        # Django's own handlers would mail whole requests to the admins.
        "django": {"handlers": [], "level": "NOTSET"},
        "django.security.DisallowedHost": {"filters": [_name_our_setting]},
        # A visitor's 404 or a scanner's malformed request needs nobody's attention.
        "django.request": {"level": "ERROR"},
        "uvicorn.error": {"level": "ERROR"},
    },
}
