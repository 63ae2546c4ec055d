"""The environment, the data folder and the installed apps."""

import os
import secrets
from pathlib import Path

import django_stubs_ext
import environ
from django.core.exceptions import ImproperlyConfigured

from sixtyfive.data_folder import create_data_folder, secret_key

# Lets annotations such as `ModelAdmin[Club]` be evaluated at run time.
django_stubs_ext.monkeypatch()

env = environ.Env()


def switch(name: str, default: bool) -> bool:
    """Read an on-or-off setting. A misspelt value is refused, where `env.bool` would give off."""
    word = os.environ.get(name, "").strip().lower()
    if word in ("on", "true", "yes", "1"):
        return True
    if word in ("off", "false", "no", "0"):
        return False
    if word:
        raise ImproperlyConfigured(f"{name} must be on or off.")
    return default


PACKAGE_DIR = Path(__file__).resolve().parent.parent
DATA_DIR = create_data_folder()
# Not through `env`, which takes a value that starts with $ for the name of another variable.
SECRET_KEY = os.environ.get("SIXTYFIVE_SECRET_KEY") or secret_key(DATA_DIR)
DEBUG = switch("SIXTYFIVE_DEBUG", False)
# Part of each cached page's ETag, since an upgrade changes the pages and a restore rewinds the
# revisions. `serve` gives all its web processes the same one.
START_ID = os.environ.get("SIXTYFIVE_START_ID") or secrets.token_hex(4)

INSTALLED_APPS = [
    "sixtyfive",
    "tournaments",
    "ratings",
    "games",
    "clubs",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "django_filters",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
]

ROOT_URLCONF = "sixtyfive.urls"
WSGI_APPLICATION = "sixtyfive.wsgi.application"
TIME_ZONE = "UTC"
USE_TZ = True
