"""The API's page: Swagger UI, served from this site, on which each route can be tried."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe


@require_safe
def api_docs(request: HttpRequest) -> HttpResponse:
    return render(request, "api/docs.html", {"root": request.build_absolute_uri("/api/v1/")})
