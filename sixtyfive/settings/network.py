"""The site's address, HTTPS, and the size of requests."""

import re
from ipaddress import ip_address
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured

from sixtyfive.settings.base import env

# The address that goes on paper and in mail, with no closing slash. Empty when unknown.
SITE_URL: str = env.str("SIXTYFIVE_SITE_URL", "").rstrip("/")
if SITE_URL and not re.fullmatch(r"https?://([\w.-]+|\[[0-9a-fA-F:]+\])(:\d+)?", SITE_URL):
    raise ImproperlyConfigured(
        "SIXTYFIVE_SITE_URL must look like https://cards.example.org, with no path after the name."
    )
HTTPS = SITE_URL.startswith("https://")
# The address whose X-Forwarded-For and X-Forwarded-Proto are believed, or "*" for any.
TRUSTED_PROXY: str = env.str("SIXTYFIVE_TRUSTED_PROXY", "") or ("127.0.0.1" if HTTPS else "")
if TRUSTED_PROXY not in ("", "*"):
    # It is compared with the peer's address as text, so a name or a range matches nothing.
    try:
        TRUSTED_PROXY = str(ip_address(TRUSTED_PROXY))
    except ValueError:
        raise ImproperlyConfigured(
            "SIXTYFIVE_TRUSTED_PROXY must be one IP address, such as 127.0.0.1, or *."
        ) from None

ALLOWED_HOSTS = [
    "localhost",
    "127.0.0.1",
    "[::1]",
    *env.str("SIXTYFIVE_ALLOWED_HOSTS", "").replace(",", " ").split(),
]
if _host := urlsplit(SITE_URL).hostname:
    ALLOWED_HOSTS.append(f"[{_host}]" if ":" in _host else _host)

# A hall's network has no certificate, so all of this follows the site's address.
CSRF_COOKIE_SECURE = SESSION_COOKIE_SECURE = SECURE_SSL_REDIRECT = HTTPS
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = HTTPS
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if HTTPS else 0
SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
# Browsers ignore this header on plain HTTP, with an error in the console.
SECURE_CROSS_ORIGIN_OPENER_POLICY = "same-origin" if HTTPS else None
SECURE_REFERRER_POLICY = "same-origin"

# Whoever knows the rest of a path that starts like this may act with it. `*` is any one segment.
PRIVATE_PATHS = [
    "/e/",
    "/f/",
    "/tables/*/seat/",
    "/stop-mail/",
    "/invite/",
    "/setup/",
    "/accounts/reset/",
]

# The largest upload is a bot of 10 MB. The second limit leaves files out.
MAX_REQUEST_BYTES = 12 * 1024 * 1024
DATA_UPLOAD_MAX_MEMORY_SIZE = 4 * 1024 * 1024
DATA_UPLOAD_MAX_NUMBER_FIELDS = 12_000
DATA_UPLOAD_MAX_NUMBER_FILES = 5
