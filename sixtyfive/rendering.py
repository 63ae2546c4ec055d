"""How templates, forms and translations are loaded."""

from django.forms.renderers import TemplatesSetting
from django.template import Origin
from django.template.loaders import filesystem


class FormRenderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


class Loader(filesystem.Loader):
    """Strips each line once, at loading. Text that must stay indented comes from a variable."""

    def get_contents(self, origin: Origin) -> str:
        lines = super().get_contents(origin).splitlines(keepends=True)
        return "".join(line.lstrip(" ") for line in lines)
