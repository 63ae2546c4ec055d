"""A table's page, and the link that leads to one of its seats."""

from datetime import timedelta
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from games.models import Table

SEAT_COOKIE = "seat"


def table_page(request: HttpRequest, pk: UUID) -> HttpResponse:
    return redirect("api-table-detail", get_object_or_404(Table, pk=pk).pk)


def seat_link(request: HttpRequest, pk: UUID, token: str) -> HttpResponse:
    """Remember the seat in this browser, and take its token out of the address bar."""
    page = reverse("table", args=[pk])
    response = redirect(page)
    response.set_cookie(
        SEAT_COOKIE,
        token,
        max_age=timedelta(days=30),
        path=page,
        secure=request.is_secure(),
        httponly=True,
        samesite="Lax",
    )
    return response
