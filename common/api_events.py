"""The base of the API routes that answer with server-sent events."""

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.views import APIView

from common.api_downloads import WhateverIsAccepted

events_schema = extend_schema(responses={(200, "text/event-stream"): OpenApiTypes.STR})


class EventsView(APIView):
    """A view that serves a stream of events.

    Its `get`, under `@events_schema`, checks the viewer and returns an `EventStream`.
    """

    content_negotiation_class = WhateverIsAccepted
