"""Signing up, and every account as the site's admins see it."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import generics, serializers, status
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from clubs.access import require_admin
from clubs.actions import account_links, accounts
from clubs.api.accounts import AccountSerializer, LoginSerializer
from clubs.listing import find_accounts
from clubs.models import User
from clubs.throttling import address_of
from common.addresses import absolute_url
from common.api_input import SEARCH, validated


class SignupSerializer(LoginSerializer):
    email = serializers.EmailField(max_length=254, allow_blank=True, required=False)


class AccountChangeSerializer(serializers.Serializer[Any]):
    admin = serializers.BooleanField()
    active = serializers.BooleanField()


class PasswordLinkSerializer(serializers.Serializer[Any]):
    url = serializers.CharField(help_text="Shown only this once.")


@extend_schema_view(get=extend_schema(parameters=[SEARCH]))
class UserList(generics.ListAPIView[User]):
    serializer_class = AccountSerializer
    permission_classes = [AllowAny]
    queryset = User.objects.none()

    def get_queryset(self) -> QuerySet[User]:
        require_admin(self.request.user)
        return find_accounts(self.request.query_params.get("search", ""))

    @extend_schema(request=SignupSerializer, responses={201: AccountSerializer})
    def post(self, request: Request) -> Response:
        """Sign up. An admin can make accounts even where sign-up is closed."""
        data = validated(SignupSerializer, request)
        if request.user.is_superuser:
            user = accounts.create_account(require_admin(request.user), **data)
        else:
            user = accounts.sign_up(address_of(request), **data)
        return Response(AccountSerializer(user).data, status.HTTP_201_CREATED)


class UserDetail(APIView):
    @extend_schema(responses=AccountSerializer)
    def get(self, request: Request, pk: int) -> Response:
        if request.user.pk != pk:
            require_admin(request.user)
        return Response(AccountSerializer(get_object_or_404(User, pk=pk)).data)

    @extend_schema(request=AccountChangeSerializer, responses=AccountSerializer)
    def patch(self, request: Request, pk: int) -> Response:
        actor, user = require_admin(request.user), get_object_or_404(User, pk=pk)
        changes = validated(AccountChangeSerializer, request, partial=True)
        return Response(AccountSerializer(accounts.update_account(actor, user, **changes)).data)


class PasswordLink(APIView):
    @extend_schema(request=None, responses={201: PasswordLinkSerializer})
    def post(self, request: Request, pk: int) -> Response:
        """Make a one-time link that sets the account's password."""
        actor, user = require_admin(request.user), get_object_or_404(User, pk=pk)
        url = absolute_url(request, account_links.make_password_link(actor, user))
        return Response({"url": url}, status.HTTP_201_CREATED)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, pk: int) -> Response:
        actor, user = require_admin(request.user), get_object_or_404(User, pk=pk)
        account_links.revoke_password_links(actor, user)
        return Response(status=status.HTTP_204_NO_CONTENT)
