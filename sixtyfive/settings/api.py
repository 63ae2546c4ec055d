"""The REST API and its OpenAPI schema."""

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "sixtyfive.api.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticatedOrReadOnly"],
    "DEFAULT_PAGINATION_CLASS": "sixtyfive.api.pagination.Pagination",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "DEFAULT_FILTER_BACKENDS": ["sixtyfive.api.filtering.Filters"],
    "DEFAULT_THROTTLE_CLASSES": ["sixtyfive.api.input.DeclaredInput"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "EXCEPTION_HANDLER": "sixtyfive.api.errors.exception_handler",
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
    # `format` is a tournament's own field, and a filter on their list.
    "URL_FORMAT_OVERRIDE": None,
    # The web server has already put the visitor's address in REMOTE_ADDR.
    "NUM_PROXIES": 0,
}

SPECTACULAR_SETTINGS = {
    "TITLE": "sixtyfive",
    "DESCRIPTION": "Tournaments and ratings for 65. Public things are readable without a token.",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_INCLUDE_SCHEMA": False,
    "POSTPROCESSING_HOOKS": [
        "sixtyfive.api.schema.add_refusals",
        "sixtyfive.api.schema.add_descriptions",
    ],
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
}
