import pytest
from django.apps import apps
from django.contrib import admin
from django.urls import reverse

from games.models import PracticeGame, Review, SeatLog, Trial
from tests.support.factories import make_user, queue_bot_match
from tests.support.uploads import ready_version

pytestmark = pytest.mark.django_db
PRIVATE = "private-words"


def test_every_model_is_listed():
    assert all(map(admin.site.is_registered, apps.get_app_config("games").get_models()))


def test_source_logs_cards_and_keys_are_neither_shown_nor_searchable(client):
    client.force_login(make_user(admin=True), "django.contrib.auth.backends.ModelBackend")
    version, match = ready_version(make_user(), PRIVATE), queue_bot_match()
    evidence = {"log": PRIVATE, "last_message": PRIVATE, "problem": {"code": PRIVATE}}
    Trial.objects.update(**evidence)
    game = PracticeGame.objects.create(bot="steady", target=1, seed=PRIVATE, plays=PRIVATE)
    private_fields = {
        version.archive: "data",
        Trial.objects.get(): "log",
        SeatLog.objects.create(match=match, seat="N", version=version, **evidence): "log",
        Review.objects.create(match=match, match_revision=0, deals=[PRIVATE]): "deals",
        game: "seed",
    }
    for row, field in private_fields.items():
        name = f"admin:games_{row._meta.model_name}"
        listing = client.get(reverse(f"{name}_changelist"))
        detail = client.get(reverse(f"{name}_change", args=[row.pk]))
        assert (listing.context["cl"].result_count, detail.status_code) == (1, 200)
        assert PRIVATE not in listing.text + detail.text and str(game.pk) not in listing.text
        guess = client.get(reverse(f"{name}_changelist"), {f"{field}__startswith": "p"})
        assert guess.status_code == 400
