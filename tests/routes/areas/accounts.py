from clubs.accounts.actions import first_admin_path, make_password_link
from clubs.models import User
from tests.routes.route import ADMIN, EVERYONE, LOGGED_IN, Route

PASSWORD = "seven of spades"
NEW = {"password": "eight of hearts", "again": "eight of hearts"}


def with_password(user):
    if user:
        user.set_password(PASSWORD)
        user.save()
    return user


def own_password(world):
    with_password(world.user)
    return {"current_password": PASSWORD, "email": "new@example.org", **NEW}


def free_to_leave(world):
    User.objects.create(username="second admin", is_superuser=True)
    if world.user:
        world.user.memberships.update(role="member")
    return own_password(world)


def credentials(world):
    return {"username": with_password(world.users["author"]).username, "password": PASSWORD}


def newcomer(world):
    return {"username": "newcomer", **NEW}


def reset_secret(world):
    return [make_password_link(None, world.users["author"]).split("/")[-2]]


def setup_secret(world):
    User.objects.update(is_superuser=False)
    return [first_admin_path().split("/")[-2]]


def someone(world):
    return [User.objects.create(username="someone").pk]


def address(world):
    return {"email": "someone@example.org"}


def only(data, *names):
    """The fields of a page's form that its API route takes."""
    return lambda world: {name: text for name, text in data(world).items() if name in names}


def page(name, who, data, args=lambda world: [], status=302):
    return [Route(name, who, args), Route(name, who, args, "POST", data, status=status)]


ROUTES = [
    *page("login", EVERYONE, credentials),
    *page("signup", EVERYONE, newcomer),
    *page("setup", EVERYONE, newcomer, setup_secret),
    *page("password-forgotten", EVERYONE, address, status=200),
    *page("password-set", EVERYONE, lambda world: NEW, reset_secret),
    *page("password-change", LOGGED_IN, own_password),
    *page("email-change", LOGGED_IN, own_password),
    *page("account-close", LOGGED_IN, free_to_leave),
    *page("token", LOGGED_IN, lambda world: {}, status=200),
    *page("user", ADMIN, lambda world: {"do": "promote"}, someone),
    Route("admin-login", EVERYONE, status=302),
    Route("logout", EVERYONE, method="POST"),
    Route("account", LOGGED_IN),
    Route("token-revoke", LOGGED_IN, method="POST"),
    Route("user-list", ADMIN),
    Route("site-audit", ADMIN),
    Route("api-site-audit", ADMIN),
    Route("api-login", EVERYONE, method="POST", data=credentials),
    Route("api-password-forgotten", EVERYONE, method="POST", data=address, status=409),
    Route(
        "api-password-reset",
        EVERYONE,
        method="POST",
        data=lambda world: {"secret": reset_secret(world)[0], "password": NEW["password"]},
    ),
    Route("api-me", LOGGED_IN),
    Route("api-my-token", LOGGED_IN, method="POST"),
    Route("api-my-token", LOGGED_IN, method="DELETE"),
    Route(
        "api-my-password",
        LOGGED_IN,
        method="PUT",
        data=only(own_password, "current_password", "password"),
    ),
    Route(
        "api-my-email",
        LOGGED_IN,
        method="PUT",
        data=only(own_password, "current_password", "email"),
    ),
    Route("api-close-me", LOGGED_IN, method="POST", data=only(free_to_leave, "current_password")),
    Route("api-user-list", ADMIN),
    Route("api-user-list", EVERYONE, method="POST", data=only(newcomer, "username", "password")),
    Route("api-user", ADMIN, someone),
    Route("api-user", ADMIN | {"author"}, lambda world: [world.users["author"].pk], note="own"),
    Route("api-user", ADMIN, someone, "PATCH", lambda world: {"admin": True}),
    Route("api-password-link", ADMIN, someone, "POST"),
    Route("api-password-link", ADMIN, someone, "DELETE"),
]
