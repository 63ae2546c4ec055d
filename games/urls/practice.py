"""The addresses of practice and of the rules."""

from django.urls import URLPattern, URLResolver, path
from django.views.generic import TemplateView
from rest_framework.routers import SimpleRouter

from games.api.practice import PracticeViewSet
from games.pages import practice

router = SimpleRouter(use_regex_path=False)
router.register("practice", PracticeViewSet, basename="api-practice")

page_urls: list[URLPattern | URLResolver] = [
    path("rules/", TemplateView.as_view(template_name="games/rules.html"), name="rules"),
    path("play/", practice.lobby, name="practice"),
    path("play/<uuid:pk>/", practice.table, name="practice-game"),
]
api_urls: list[URLPattern | URLResolver] = [*router.urls]
