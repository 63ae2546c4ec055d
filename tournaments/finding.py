"""From the id in an address to its tournament or entry, for pages and the API alike."""

from django.shortcuts import get_object_or_404

from tournaments.models import Entry, Tournament


def find_tournament(pk: int) -> Tournament:
    return get_object_or_404(Tournament.objects.select_related("club"), pk=pk)


def find_entry(pk: int) -> Entry:
    return get_object_or_404(Entry.objects.with_players().select_related("tournament__club"), pk=pk)
