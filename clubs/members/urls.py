"""The addresses of the pages and API routes for clubs, members and invitations."""

from django.urls import URLPattern, URLResolver, path

from clubs.members import api, pages

page_urls: list[URLPattern | URLResolver] = [
    path("clubs/", pages.club_list, name="club-list"),
    path("clubs/new/", pages.new_club, name="club-new"),
    path("clubs/<int:pk>/settings/", pages.club_settings, name="club-settings"),
    path("clubs/<int:pk>/members/", pages.member_list, name="club-members"),
    path("members/<int:pk>/role/", pages.change_role, name="member-role"),
    path("members/<int:pk>/remove/", pages.remove_member, name="member-remove"),
    path("invitations/<int:pk>/", pages.show_invitation, name="invitation-show"),
    path("players/<int:pk>/invite/", pages.invite_player, name="player-invite"),
]

api_urls: list[URLPattern | URLResolver] = [
    path("clubs/", api.ClubList.as_view(), name="api-club-list"),
    path("clubs/<int:pk>/members/", api.MemberList.as_view(), name="api-club-members"),
    path("members/<int:pk>/", api.MemberDetail.as_view(), name="api-member"),
    path("clubs/<int:pk>/invitations/", api.InvitationList.as_view(), name="api-club-invitations"),
    path("invitations/<int:pk>/", api.InvitationDetail.as_view(), name="api-invitation"),
    path("invitations/accept/", api.AcceptInvitation.as_view(), name="api-invitation-accept"),
]
