"""The addresses of the pages and API routes for accounts, clubs and players."""

from django.contrib.auth.views import LogoutView
from django.urls import URLPattern, URLResolver, path

from clubs.api import accounts as accounts_api
from clubs.api import clubs as clubs_api
from clubs.api import members as members_api
from clubs.api import players as players_api
from clubs.api import users as users_api
from clubs.pages import account, clubs, logging_in, members, passwords, players, users

page_urls: list[URLPattern | URLResolver] = [
    path("accounts/login/", logging_in.login_page, name="login"),
    path("accounts/logout/", LogoutView.as_view(), name="logout"),
    path("accounts/signup/", logging_in.signup_page, name="signup"),
    path("accounts/forgotten/", passwords.forgotten_page, name="password-forgotten"),
    path("accounts/reset/<slug:secret>/", passwords.set_password_page, name="password-set"),
    path("setup/<slug:secret>/", logging_in.setup_page, name="setup"),
    path("admin/login/", logging_in.admin_login, name="admin-login"),
    path("account/", account.account_page, name="account"),
    path("account/password/", account.password_page, name="password-change"),
    path("account/email/", account.email_page, name="email-change"),
    path("account/token/", account.token_page, name="token"),
    path("account/token/revoke/", account.revoke_token_page, name="token-revoke"),
    path("account/close/", account.close_page, name="account-close"),
    path("users/", users.user_list, name="user-list"),
    path("users/<int:pk>/", users.user_page, name="user"),
    path("clubs/", clubs.club_list, name="club-list"),
    path("clubs/new/", clubs.new_club, name="club-new"),
    path("clubs/<int:pk>/settings/", clubs.club_settings, name="club-settings"),
    path("clubs/<int:pk>/members/", members.member_list, name="club-members"),
    path("members/<int:pk>/role/", members.change_role, name="member-role"),
    path("members/<int:pk>/remove/", members.remove_member, name="member-remove"),
    path("invitations/<int:pk>/", members.show_invitation, name="invitation-show"),
    path("invite/<slug:token>/", members.follow_invitation, name="invitation"),
    path("clubs/<int:pk>/players/", players.player_list, name="club-players"),
    path("players/<int:pk>/invite/", players.invite_player, name="player-invite"),
]

api_urls: list[URLPattern | URLResolver] = [
    path(route, view.as_view(), name=f"api-{name}")
    for route, view, name in (
        ("login/", accounts_api.Login, "login"),
        ("password/forgotten/", accounts_api.ForgottenPassword, "password-forgotten"),
        ("password/reset/", accounts_api.PasswordReset, "password-reset"),
        ("me/", accounts_api.Me, "me"),
        ("me/token/", accounts_api.MyToken, "my-token"),
        ("me/password/", accounts_api.MyPassword, "my-password"),
        ("me/email/", accounts_api.MyEmail, "my-email"),
        ("me/close/", accounts_api.CloseMe, "close-me"),
        ("users/", users_api.UserList, "user-list"),
        ("users/<int:pk>/", users_api.UserDetail, "user"),
        ("users/<int:pk>/password-link/", users_api.PasswordLink, "password-link"),
        ("clubs/", clubs_api.ClubList, "club-list"),
        ("clubs/<int:pk>/members/", members_api.MemberList, "club-members"),
        ("members/<int:pk>/", members_api.MemberDetail, "member"),
        ("clubs/<int:pk>/invitations/", members_api.InvitationList, "club-invitations"),
        ("invitations/<int:pk>/", members_api.InvitationDetail, "invitation"),
        ("invitations/accept/", members_api.AcceptInvitation, "invitation-accept"),
        ("clubs/<int:pk>/players/", players_api.PlayerList, "club-players"),
    )
]
