"""A score sheet that a table fills in deal by deal, kept on its phone until it is sent.

It is a cookie that belongs to the sheet's own address. `score_sheet.js` writes it at every key, and
without JavaScript the button that adds up does.
"""

from contextlib import suppress
from datetime import timedelta
from urllib.parse import urlencode

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, QueryDict

from tournaments.pages.scoring.sheet_form import SheetForm

COOKIE = "sheet"
KEPT_FOR = timedelta(hours=12)
NOT_KEPT = {"csrfmiddlewaretoken", "revision", "forfeit", "drop_deals"}
MOST_CHARACTERS = 3000


def resume_sheet(request: HttpRequest, form: SheetForm) -> None:
    """Start a new form from what this phone has kept, if anything."""
    kept = QueryDict(request.COOKIES.get(COOKIE, "")[:MOST_CHARACTERS])
    if form.is_bound or not kept:
        return
    form.initial = {}
    for name in (kept.keys() & form.fields.keys()) - NOT_KEPT:
        with suppress(ValidationError):
            form.initial[name] = form.fields[name].clean(kept[name])


def keep_sheet(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    if request.method == "POST":
        typed = {name: text for name, text in request.POST.items() if text and name not in NOT_KEPT}
        kept = urlencode(typed)[:MOST_CHARACTERS]
        response.set_cookie(COOKIE, kept, max_age=KEPT_FOR, path=request.path, samesite="Lax")
    return response


def forget_sheet(request: HttpRequest, response: HttpResponse) -> HttpResponse:
    response.delete_cookie(COOKIE, path=request.path, samesite="Lax")
    return response
