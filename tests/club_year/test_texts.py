"""Every text field declares who may read it, and what anonymising does to it."""

from django.apps import apps
from django.db import models

from club_year.people.texts import CLUB_PATHS, TEXTS, typed_texts

TEXT_TYPES = (models.CharField, models.TextField, models.JSONField, models.GenericIPAddressField)


def test_every_text_field_is_declared_and_every_declared_one_exists():
    fields = {
        f"{model._meta.label}.{field.name}"
        for model in apps.get_models()
        if not model._meta.proxy and not model.__module__.startswith("django.")
        for field in model._meta.concrete_fields
        if isinstance(field, TEXT_TYPES) and not field.choices
    }
    declared = {f"{label}.{name}" for label, texts in TEXTS.items() for name in texts}
    assert fields - declared == set(), "Add these to TEXTS in club_year/people/texts.py."
    assert declared - fields == set()


def test_every_table_in_which_people_type_leads_to_its_club():
    assert {model._meta.label for model in typed_texts()} == {*CLUB_PATHS, "clubs.Mail"}
    for label, path in CLUB_PATHS.items():
        apps.get_model(label).objects.filter(**{path: 1})
