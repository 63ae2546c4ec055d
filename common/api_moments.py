"""How the API reads a date and time."""

from datetime import datetime
from typing import Any

from django.utils import timezone
from rest_framework import serializers

from common.moments import in_zone


class MomentField(serializers.DateTimeField):
    """Reads a moment as `read_moment` does, in the current time zone."""

    def enforce_timezone(self, value: datetime) -> Any:
        if timezone.is_aware(value):
            return super().enforce_timezone(value)
        # DRF would refuse the hour that comes twice in autumn. Here it means the first.
        return in_zone(value, timezone.get_current_timezone())
