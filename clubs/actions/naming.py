"""The one check on the name of a club, player, team, tournament or season."""

from django.utils.translation import gettext as _

from common.errors import Invalid
from common.names import MAX_NAME_LENGTH, clean_name, name_key


def checked_name(text: str, field: str = "name", *, optional: bool = False) -> str:
    name = clean_name(text)
    if len(name) > MAX_NAME_LENGTH:
        message = _("A name can have %(most)d characters: “%(start)s…” is too long.")
        raise Invalid(field, message % {"most": MAX_NAME_LENGTH, "start": name[:30]})
    if not optional and not name_key(name):
        raise Invalid(field, _("Give a name."))
    return name
