"""Telling one sending of a form from another."""

import hashlib
import json

from django.http import HttpRequest
from django.utils.crypto import salted_hmac


def digest_of_form(request: HttpRequest, purpose: str) -> str | None:
    """A secret that is the same whenever one page's form is sent with the same content.

    The CSRF token, which is new on every page, tells two pages apart. Without one it is None.
    """
    if not request.POST.get("csrfmiddlewaretoken"):
        return None
    files = []
    for field, uploads in request.FILES.lists():
        for upload in uploads:
            content = hashlib.sha256()
            for chunk in upload.chunks():
                content.update(chunk)
            upload.seek(0)
            files.append((field, upload.name, content.hexdigest()))
    sent = json.dumps([request.get_full_path(), list(request.POST.lists()), files])
    return salted_hmac(purpose, sent, algorithm="sha256").hexdigest()
