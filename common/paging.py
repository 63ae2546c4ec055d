"""Splits a long list into pages."""

from typing import TypeVar

from django.core.paginator import Page, Paginator
from django.db.models import Model, QuerySet
from django.http import HttpRequest

Item = TypeVar("Item", bound=Model)


def page_of(request: HttpRequest, rows: QuerySet[Item], size: int = 50) -> "Page[Item]":
    return Paginator(rows, size).get_page(request.GET.get("page"))
