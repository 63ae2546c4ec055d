"""The status page, what an admin can do from it, and the health check."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import Error as DatabaseError
from django.db import connection
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from clubs.access import require_admin
from common.forms import refusal_as_message
from sixtyfive.status import actions
from sixtyfive.status.report import failed_matches, report
from tournaments.rounds.bot_matches import retry_match

_FAILURES_SHOWN = 50


@login_required
@require_safe
def status(request: HttpRequest) -> HttpResponse:
    require_admin(request.user)
    context = {"report": report(), "failed": failed_matches()[:_FAILURES_SHOWN], "noindex": True}
    return render(request, "sixtyfive/status.html", context)


@login_required
@require_POST
def run_again(request: HttpRequest, id: int | None = None) -> HttpResponse:
    """Put one failed match back in the queue, or with no id, all of them."""
    admin = require_admin(request.user)
    count = 0
    for match in failed_matches() if id is None else failed_matches().filter(pk=id):
        with refusal_as_message(request):
            retry_match(admin, match)
            count += 1
    text = ngettext(
        "%(count)d match is back in the queue.", "%(count)d matches are back in the queue.", count
    )
    messages.success(request, text % {"count": count})
    return redirect("status")


@login_required
@require_POST
def back_up(request: HttpRequest) -> HttpResponse:
    with refusal_as_message(request):
        actions.back_up(require_admin(request.user))
        message = _("The backup is ready. Download it and keep it somewhere else.")
        messages.success(request, message)
    return redirect("status")


@login_required
@require_safe
def download_backup(request: HttpRequest, name: str) -> FileResponse:
    require_admin(request.user)
    return actions.download(name)


@require_safe
@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    """Say whether the database answers. Pages and score entry need no broker."""
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
            cursor.fetchall()
    except DatabaseError:
        return HttpResponse("no database\n", content_type="text/plain", status=503)
    return HttpResponse("ok\n", content_type="text/plain")
