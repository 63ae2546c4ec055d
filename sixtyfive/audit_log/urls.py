"""The addresses of the audit log."""

from django.urls import URLPattern, URLResolver, path

from sixtyfive.audit_log.api import ClubAudit, SiteAudit
from sixtyfive.audit_log.pages import club_audit, site_audit

page_urls: list[URLPattern | URLResolver] = [
    path("clubs/<int:pk>/audit/", club_audit, name="club-audit"),
    path("audit/", site_audit, name="site-audit"),
]
api_urls: list[URLPattern | URLResolver] = [
    path("clubs/<int:pk>/audit/", ClubAudit.as_view(), name="api-club-audit"),
    path("audit/", SiteAudit.as_view(), name="api-site-audit"),
]
