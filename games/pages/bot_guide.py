"""The guide for bot authors: the command, the starters, the protocol and the limits."""

import io
import zipfile

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import get_language
from django.views.decorators.http import require_safe

from common.downloads import attachment
from engine.starter import STARTERS
from games.bots.dataset import MOST_MATCHES
from games.bots.guide import guide_sections


@require_safe
def guide(request: HttpRequest) -> HttpResponse:
    context = {
        "sections": guide_sections(get_language()),
        "kit_url": settings.KIT_URL,
        "languages": list(STARTERS),
        "most_matches": MOST_MATCHES,
    }
    return render(request, "games/bots/guide.html", context)


@require_safe
def starter_zip(request: HttpRequest, language: str) -> HttpResponse:
    """The folder that `sixtyfive bot new` writes."""
    if language not in STARTERS:
        raise Http404
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in STARTERS[language].files().items():
            archive.writestr(f"mybot/{name}", text)
    headers = attachment(f"starter-{language}.zip")
    return HttpResponse(packed.getvalue(), "application/zip", headers=headers)
