"""A form for something that another person may change while its page is open."""

from functools import cached_property
from typing import Any

from django import forms
from django.core import signing
from django.http import QueryDict
from django.utils.translation import gettext as _

_signer = signing.Signer(salt="edit form")


class EditForm(forms.Form):
    """A form that two people may have open at once.

    Its page carries the values that it showed, so `changed_data` is what this person changed.

    A field that they left alone follows what is stored now. One that both have changed is refused
    once, with the other's value. `initial` holds the stored values, as plain JSON.
    """

    shown = forms.CharField(required=False, widget=forms.HiddenInput)

    @cached_property
    def as_shown(self) -> dict[str, Any]:
        try:
            return dict(_signer.unsign_object(self.data.get("shown", "")))
        except signing.BadSignature:
            return {}

    @property
    def stored(self) -> dict[str, Any]:
        return {name: value for name, value in self.initial.items() if name in self.fields}

    def get_initial_for_field(self, field: forms.Field, field_name: str) -> Any:
        if field_name == "shown":
            return _signer.sign_object(self.stored, compress=True)
        return super().get_initial_for_field(field, field_name)

    def full_clean(self) -> None:
        clashes = self._catch_up() if self.as_shown else []
        super().full_clean()
        for name in clashes:
            message = _("Someone has just changed this to “%(value)s”. Save again to replace it.")
            self.add_error(name, message % {"value": self.in_words(name)})

    def values(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if name != "shown"}

    def changes(self) -> dict[str, Any]:
        changed = set(self.changed_data)
        return {name: value for name, value in self.values().items() if name in changed}

    def in_words(self, name: str) -> str:
        labels = {str(key): str(text) for key, text in getattr(self.fields[name], "choices", ())}
        return ", ".join(labels.get(text, text) for text in _as_typed(self.initial[name])) or "–"

    def _catch_up(self) -> list[str]:
        """Rewrites the data as if the page had just been opened. Returns what both changed."""
        assert isinstance(self.data, QueryDict)
        data, clashes = self.data.copy(), []
        for name, value in self.stored.items():
            field, typed = self.fields[name], self[name].data
            if name not in self.as_shown or not field.has_changed(self.as_shown[name], typed):
                data.setlist(self.add_prefix(name), _as_typed(value))
            elif value != self.as_shown[name] and field.has_changed(value, typed):
                clashes.append(name)
        data["shown"] = self["shown"].initial
        self.data = data
        return clashes


def _as_typed(value: Any) -> list[str]:
    values = value if isinstance(value, list) else ["" if value is None else value]
    return [str(one) for one in values]
