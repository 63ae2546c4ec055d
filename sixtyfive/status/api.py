"""The site's status and its backups, in the API."""

from typing import Any

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from clubs.access import require_admin
from sixtyfive.backups.saving import kept_backups
from sixtyfive.status import actions
from sixtyfive.status.report import report


class StatusSerializer(serializers.Serializer[Any]):
    version = serializers.CharField()
    warnings = serializers.ListField(child=serializers.CharField(), help_text="Empty when well.")
    workers = serializers.IntegerField()
    waiting = serializers.IntegerField(help_text="Bot matches in the queue.")
    queue_seconds = serializers.IntegerField(help_text="How long the oldest has waited.")
    running = serializers.IntegerField()
    failed = serializers.IntegerField()
    lacks = serializers.ListField(
        child=serializers.CharField(), help_text="Why workers left waiting matches to others."
    )
    sandbox = serializers.CharField(source="sandbox.name", help_text="works, off or refused.")
    free_bytes = serializers.IntegerField()
    last_backup = serializers.DateTimeField(allow_null=True)


class BackupSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    made_at = serializers.DateTimeField()
    size = serializers.IntegerField(help_text="In bytes.")


class StatusView(APIView):
    @extend_schema(responses=StatusSerializer)
    def get(self, request: Request) -> Response:
        """The workers, the queue and the last backup, for a site admin."""
        require_admin(request.user)
        return Response(StatusSerializer(report()).data)


class BackupsView(generics.GenericAPIView[Any]):
    serializer_class = BackupSerializer
    filter_backends = []

    @extend_schema(responses=BackupSerializer(many=True))
    def get(self, request: Request) -> Response:
        """The backups in the data folder, the newest first, for a site admin."""
        require_admin(request.user)
        page = self.paginate_queryset(kept_backups())  # type: ignore[arg-type]
        return self.get_paginated_response(BackupSerializer(page, many=True).data)

    @extend_schema(request=None, responses={201: BackupSerializer})
    def post(self, request: Request) -> Response:
        """Back the site up now."""
        backup = actions.back_up(require_admin(request.user))
        return Response(BackupSerializer(backup).data, status.HTTP_201_CREATED)


class BackupView(APIView):
    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def get(self, request: Request, name: str) -> FileResponse:
        """Download a backup."""
        require_admin(request.user)
        return actions.download(name)

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        # A client may ask for a zip, which no renderer offers.
        return super().perform_content_negotiation(request, force=True)
