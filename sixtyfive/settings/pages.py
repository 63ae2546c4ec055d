"""Middleware, templates, static files and languages."""

from pathlib import Path

from csp.constants import NONE, SELF

from sixtyfive.data_folder import replacing
from sixtyfive.settings.base import PACKAGE_DIR

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "sixtyfive.middleware.secrecy.private_paths",
    # Above WhiteNoise, so that static files are compressed too, with no build step.
    "django.middleware.gzip.GZipMiddleware",
    "django.middleware.http.ConditionalGetMiddleware",
    # Below the middleware that makes a 304, which forgets whether the view may be framed.
    "sixtyfive.middleware.guards.ContentPolicy",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "sixtyfive.middleware.act_once.act_once",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "sixtyfive.middleware.guards.language_switch",
    "sixtyfive.middleware.guards.TrailingSlash",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "sixtyfive.middleware.guards.LargeBodies",
    "sixtyfive.middleware.guards.LargeNumbers",
    "sixtyfive.middleware.unsent_forms.keep_through_login",
    "clubs.throttling.ThrottledPage",
    "sixtyfive.middleware.guards.OutageMiddleware",
]

# Nothing inline, and nothing from another host.
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [NONE],
        "script-src": [SELF],
        "style-src": [SELF],
        "img-src": [SELF, "data:"],
        "connect-src": [SELF],
        "form-action": [SELF],
        "base-uri": [NONE],
        "frame-ancestors": [NONE],
    }
}

# A wheel carries the templates inside the package; a checkout has them beside it.
_packaged = PACKAGE_DIR / "templates"
_loaders = ["sixtyfive.rendering.Loader", "django.template.loaders.app_directories.Loader"]

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_packaged if _packaged.is_dir() else PACKAGE_DIR.parent / "templates"],
        "OPTIONS": {
            "loaders": [("django.template.loaders.cached.Loader", _loaders)],
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]

CSRF_FAILURE_VIEW = "sixtyfive.middleware.unsent_forms.csrf_failure"
FORM_RENDERER = "sixtyfive.rendering.FormRenderer"

STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("fr", "Français")]
FORMAT_MODULE_PATH = "sixtyfive.date_formats"
LOCALE_PATHS = [PACKAGE_DIR / "locale"]


def compile_stale_catalogues(locale: Path) -> None:
    for source in locale.glob("*/LC_MESSAGES/*.po"):
        compiled = source.with_suffix(".mo")
        if not compiled.exists() or compiled.stat().st_mtime < source.stat().st_mtime:
            import polib

            with replacing(compiled) as draft:
                polib.pofile(str(source)).save_as_mofile(str(draft))
                draft.chmod(0o644)


compile_stale_catalogues(LOCALE_PATHS[0])
