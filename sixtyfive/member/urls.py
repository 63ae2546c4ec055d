"""The addresses of a member's own pages."""

from django.urls import URLPattern, URLResolver, path

from sixtyfive.member import pages as views
from sixtyfive.member.api import MyMail, Overview

page_urls: list[URLPattern | URLResolver] = [
    path("me/", views.member_page, name="member"),
    path("me/enter/<int:pk>/", views.enter_page, name="member-enter"),
    path("me/mail/", views.mail_page, name="member-mail"),
    path("stop-mail/<slug:token>/", views.stop_mail_page, name="mail-stop"),
]
api_urls: list[URLPattern | URLResolver] = [
    path("me/overview/", Overview.as_view(), name="api-my-overview"),
    path("me/mail/", MyMail.as_view(), name="api-my-mail"),
]
