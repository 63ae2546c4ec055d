"""The base of the API routes that answer with server-sent events."""

from typing import Any

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.views import APIView

events_schema = extend_schema(responses={(200, "text/event-stream"): OpenApiTypes.STR})


class EventsView(APIView):
    """Its `get`, under `@events_schema`, checks the viewer and returns an `EventStream`."""

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """A browser accepts only `text/event-stream` here, and a refusal is JSON all the same."""
        return super().perform_content_negotiation(request, force=True)
