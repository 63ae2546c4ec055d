"""How the API knows who is asking."""

from django.utils.translation import gettext as _
from rest_framework import authentication, exceptions

from clubs.models import ApiToken, User


class TokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, ApiToken]:
        tokens = ApiToken.objects.select_related("user").filter(user__is_active=True)
        token = tokens.filter(digest=ApiToken.digest_of(key)).first()
        if token is None:
            raise exceptions.AuthenticationFailed(_("This token is unknown or has been revoked."))
        return token.user, token
