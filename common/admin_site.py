"""Django admin is for looking only: every change goes through an action."""

from django.contrib import admin
from django.db import models
from django.http import HttpRequest

# An admin may also enter bots, so even the admin sees no cards or secrets here.
SECRET_FIELDS = {"password", "digest", "token", "seed", "hands", "plays", "lease"}


class ReadOnlyAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    show_full_result_count = False

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Refuse every filter, since one such as `?seed__startswith=` would spell a secret out."""
        return False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False


def show_in_admin(model: type[models.Model], *columns: str) -> None:
    stored = (*model._meta.fields, *model._meta.many_to_many)
    fields = [field.name for field in stored if field.name not in SECRET_FIELDS]
    admin.site.register(model, ReadOnlyAdmin, list_display=("id", *columns), fields=fields)
