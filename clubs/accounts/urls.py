"""The addresses of the pages and API routes for accounts."""

from django.contrib.auth.views import LogoutView
from django.urls import URLPattern, URLResolver, path

from clubs.accounts import api, pages

page_urls: list[URLPattern | URLResolver] = [
    path("accounts/login/", pages.login_page, name="login"),
    path("accounts/logout/", LogoutView.as_view(), name="logout"),
    path("accounts/signup/", pages.signup_page, name="signup"),
    path("accounts/forgotten/", pages.forgotten_page, name="password-forgotten"),
    path("accounts/reset/<slug:secret>/", pages.set_password_page, name="password-set"),
    path("setup/<slug:secret>/", pages.setup_page, name="setup"),
    path("admin/login/", pages.admin_login, name="admin-login"),
    path("account/", pages.account_page, name="account"),
    path("account/password/", pages.password_page, name="password-change"),
    path("account/email/", pages.email_page, name="email-change"),
    path("account/token/", pages.token_page, name="token"),
    path("account/token/revoke/", pages.revoke_token_page, name="token-revoke"),
    path("account/close/", pages.close_page, name="account-close"),
    path("users/", pages.user_list, name="user-list"),
    path("users/<int:pk>/", pages.user_page, name="user"),
    path("invite/<slug:token>/", pages.follow_invitation, name="invitation"),
]

api_urls: list[URLPattern | URLResolver] = [
    path("login/", api.Login.as_view(), name="api-login"),
    path("password/forgotten/", api.ForgottenPassword.as_view(), name="api-password-forgotten"),
    path("password/reset/", api.PasswordReset.as_view(), name="api-password-reset"),
    path("me/", api.Me.as_view(), name="api-me"),
    path("me/token/", api.MyToken.as_view(), name="api-my-token"),
    path("me/password/", api.MyPassword.as_view(), name="api-my-password"),
    path("me/email/", api.MyEmail.as_view(), name="api-my-email"),
    path("me/close/", api.CloseMe.as_view(), name="api-close-me"),
    path("users/", api.UserList.as_view(), name="api-user-list"),
    path("users/<int:pk>/", api.UserDetail.as_view(), name="api-user"),
    path("users/<int:pk>/password-link/", api.PasswordLink.as_view(), name="api-password-link"),
]
