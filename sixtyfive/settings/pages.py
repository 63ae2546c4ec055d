"""Middleware, templates, static files and languages."""

from csp.constants import NONE, SELF

from sixtyfive.hosting.catalogues import compile_stale_catalogues
from sixtyfive.settings.base import PACKAGE_DIR

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "sixtyfive.hosting.secrecy.private_paths",
    # Above WhiteNoise, so that static files are compressed too, with no build step.
    "django.middleware.gzip.GZipMiddleware",
    "django.middleware.http.ConditionalGetMiddleware",
    # Below the middleware that makes a 304, which forgets whether the view may be framed.
    "sixtyfive.middleware.content_policy.ContentPolicy",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "sixtyfive.middleware.act_once.act_once",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "sixtyfive.middleware.language.language_switch",
    "sixtyfive.middleware.trailing_slash.TrailingSlash",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "sixtyfive.middleware.large_bodies.LargeBodies",
    "sixtyfive.middleware.large_numbers.LargeNumbers",
    "sixtyfive.unsent_forms.keep_through_login",
    "clubs.throttling.ThrottledPage",
    "sixtyfive.middleware.outage.OutageMiddleware",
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
_loaders = ["sixtyfive.template_loader.Loader", "django.template.loaders.app_directories.Loader"]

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

CSRF_FAILURE_VIEW = "sixtyfive.unsent_forms.csrf_failure"
FORM_RENDERER = "sixtyfive.forms.FormRenderer"

STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("fr", "Français")]
FORMAT_MODULE_PATH = "sixtyfive.date_formats"
LOCALE_PATHS = [PACKAGE_DIR / "locale"]
compile_stale_catalogues(LOCALE_PATHS[0])
