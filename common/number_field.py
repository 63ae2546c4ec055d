"""A form field for whole numbers."""

from typing import Any

from django import forms


class NumberField(forms.IntegerField):
    """A field for a whole number.

    It brings up a phone's keypad. Unlike `type="number"`, scrolling over it changes nothing.
    """

    def __init__(self, *, min_value: int = 0, max_value: int = 9_999, **options: Any) -> None:
        widget = forms.TextInput({"inputmode": "numeric", "autocomplete": "off"})
        super().__init__(min_value=min_value, max_value=max_value, widget=widget, **options)
