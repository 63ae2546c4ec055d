"""One's own account and token."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.permissions import AllowAny, IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from clubs.access import require_user
from clubs.actions import account_links, accounts, passwords
from clubs.models import User
from clubs.throttling import address_of
from common.api_input import validated


def password_field() -> serializers.CharField:
    return serializers.CharField(max_length=1000, trim_whitespace=False, write_only=True)


class AccountSerializer(serializers.Serializer[User]):
    id = serializers.IntegerField(read_only=True)
    username = serializers.CharField(read_only=True)
    email = serializers.CharField(read_only=True)
    admin = serializers.BooleanField(source="is_superuser", read_only=True)
    active = serializers.BooleanField(source="is_active", read_only=True)


class LoginSerializer(serializers.Serializer[Any]):
    username = serializers.CharField(max_length=150)
    password = password_field()


class TokenSerializer(serializers.Serializer[Any]):
    token = serializers.CharField(help_text="Shown only this once.")


class CurrentPasswordSerializer(serializers.Serializer[Any]):
    current_password = password_field()


class PasswordChangeSerializer(CurrentPasswordSerializer):
    password = password_field()


class EmailChangeSerializer(CurrentPasswordSerializer):
    email = serializers.EmailField(max_length=254, allow_blank=True)


class ForgottenPasswordSerializer(serializers.Serializer[Any]):
    email = serializers.EmailField(max_length=254)


class PasswordResetSerializer(serializers.Serializer[Any]):
    secret = serializers.CharField(max_length=100, help_text="The last part of the link.")
    password = password_field()


class OwnAccountView(APIView):
    permission_classes = [IsAuthenticated]


class Me(OwnAccountView):
    @extend_schema(responses=AccountSerializer)
    def get(self, request: Request) -> Response:
        return Response(AccountSerializer(require_user(request.user)).data)


class MyToken(OwnAccountView):
    @extend_schema(request=None, responses={201: TokenSerializer})
    def post(self, request: Request) -> Response:
        """Replace your token."""
        token = accounts.make_token(require_user(request.user))
        return Response({"token": token}, status.HTTP_201_CREATED)

    @extend_schema(responses={204: None})
    def delete(self, request: Request) -> Response:
        """Revoke your token."""
        accounts.revoke_token(require_user(request.user))
        return Response(status=status.HTTP_204_NO_CONTENT)


class MyPassword(OwnAccountView):
    @extend_schema(request=PasswordChangeSerializer, responses={204: None})
    def put(self, request: Request) -> Response:
        data = validated(PasswordChangeSerializer, request)
        passwords.change_password(require_user(request.user), address_of(request), **data)
        return Response(status=status.HTTP_204_NO_CONTENT)


class MyEmail(OwnAccountView):
    @extend_schema(request=EmailChangeSerializer, responses={204: None})
    def put(self, request: Request) -> Response:
        data = validated(EmailChangeSerializer, request)
        passwords.change_email(require_user(request.user), address_of(request), **data)
        return Response(status=status.HTTP_204_NO_CONTENT)


class CloseMe(OwnAccountView):
    @extend_schema(request=CurrentPasswordSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        """Close your account for good."""
        user, data = require_user(request.user), validated(CurrentPasswordSerializer, request)
        passwords.confirm_password(user, address_of(request), **data)
        accounts.close_account(user)
        return Response(status=status.HTTP_204_NO_CONTENT)


class Login(APIView):
    permission_classes = [AllowAny]

    @extend_schema(request=LoginSerializer, responses={201: TokenSerializer})
    def post(self, request: Request) -> Response:
        """Trade a user name and password for a token, which replaces the account's last one."""
        user = passwords.check_login(address_of(request), **validated(LoginSerializer, request))
        return Response({"token": accounts.make_token(user)}, status.HTTP_201_CREATED)


class ForgottenPassword(APIView):
    permission_classes = [AllowAny]

    @extend_schema(request=ForgottenPasswordSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        """Mail a link that sets a password. 409 on a site that sends no mail."""
        data = validated(ForgottenPasswordSerializer, request)
        account_links.mail_password_links(address_of(request), **data)
        return Response(status=status.HTTP_204_NO_CONTENT)


class PasswordReset(APIView):
    permission_classes = [AllowAny]

    @extend_schema(request=PasswordResetSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        account_links.reset_password(**validated(PasswordResetSerializer, request))
        return Response(status=status.HTTP_204_NO_CONTENT)
