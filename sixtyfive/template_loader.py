"""Loads our templates without their indentation, so that formatting them adds no page weight."""

from django.template import Origin
from django.template.loaders import filesystem


class Loader(filesystem.Loader):
    """Strips each line once, at loading. Text that must stay indented comes from a variable."""

    def get_contents(self, origin: Origin) -> str:
        lines = super().get_contents(origin).splitlines(keepends=True)
        return "".join(line.lstrip(" ") for line in lines)
