"""What the front would keep of each route that a visitor can read, and for how long.

Django is asked as the front asks it, but inside the test's transaction. The front's own part is
tried in tests/sixtyfive/server/front/test_cache.py.
"""

import asyncio
import builtins
import copy
import io
import os
import re
from datetime import timedelta
from urllib.parse import urlencode
from zipfile import ZipFile

import pytest
from django.conf import settings
from django.core import signals
from django.core.cache import cache
from django.db import close_old_connections
from django.utils import timezone

from clubs.models import Club, Player
from clubs.players.actions import rename_player
from common.built_once import BuiltOnce
from common.queries_made import still_hold
from ratings.recompute.updating import update_stale_pools
from sixtyfive.server.front.bridge import Django
from sixtyfive.server.front.messages import Request
from sixtyfive.workers.work import drain
from tests.routes.walking import ROUTES, visits
from tests.routes.world import World
from tests.support import factories, tournaments
from tests.support.fronting import session_of
from tournaments.models import Tournament
from tournaments.results.actions import record_result

pytestmark = [pytest.mark.django_db, pytest.mark.slow]

PUBLIC = [route for route in ROUTES if route.method == "GET" and "visitor" in route.who]
# Any other page may opt out by having a form, setting a cookie or saying `never_cache`.
ALWAYS_SHARED = re.compile(
    r"home|club(-list|-players)?|(club-)?ratings|player|team|season|ladder|bot|match|tournament(-wall)?"
    r"|.*-calendar|api-.*(standings|ratings)"
)


@pytest.fixture
def ask():
    async def start():
        return Django(1)

    def ask(address, cookies=None, **headers):
        path, _, query = address.partition("?")
        headers |= {"host": "testserver", "user-agent": "Phone", "referer": "http://testserver/"}
        if cookies:
            headers["cookie"] = "; ".join(f"{name}={value}" for name, value in cookies.items())
        sent = {name.replace("_", "-").encode(): text.encode() for name, text in headers.items()}
        scope = {"method": "GET", "path": path, "query_string": query.encode(), "client": None}
        request = Request({**scope, "headers": sent.items()}, sent)
        return django.answer(request, lambda long_reply: None)

    loop = asyncio.new_event_loop()
    django = loop.run_until_complete(start())
    for signal in signals.request_started, signals.request_finished:
        signal.disconnect(close_old_connections)
    yield ask
    for signal in signals.request_started, signals.request_finished:
        signal.connect(close_old_connections)
    loop.close()


def public_pages():
    """Each route with its address and a world of its own, in which two pairs have ratings."""
    world = World()
    factories.make_people_match(world.team, factories.make_team(world.club))
    drain()
    for route in PUBLIC:
        for _role, own, url in visits(route, ["visitor"], lambda: copy.deepcopy(world)):
            cache.clear()
            yield route, f"{url}?{urlencode(route.data(own), doseq=True)}", own


def shown(reply):
    """The body, but for the time at which a workbook or an archive was packed."""
    if not reply.body.startswith(b"PK"):
        return reply.body
    with ZipFile(io.BytesIO(reply.body)) as packed:
        return [packed.read(name) for name in packed.namelist() if "docProps" not in name]


@pytest.fixture
def data_files(monkeypatch):
    """The files of the data folder that have been opened or looked for."""
    touched = []

    def noted(plain):
        def noting(file, *rest, **options):
            if str(file).startswith(str(settings.DATA_DIR)):
                touched.append(file)
            return plain(file, *rest, **options)

        return noting

    for module, name in (io, "open"), (builtins, "open"), (os, "stat"):
        monkeypatch.setattr(module, name, noted(getattr(module, name)))
    return touched


def opts_out(reply):
    headers = dict(reply.headers)
    return b"set-cookie" in headers or b"no-store" in headers.get(b"cache-control", b"")


def rename_the_players(world):
    for player in Player.objects.filter(club=world.club, anonymised=False)[:2]:
        rename_player(world.organiser, player, f"Renamed {player.pk}")


def enter_the_scores(world):
    for tournament in Tournament.objects.filter(kind="people", status="running", mode="table"):
        for match in tournaments.unplayed(tournament)[:1]:
            record_result(None, match, tournaments.NS_WINS)
    factories.make_people_match(world.team, factories.make_team(world.club))
    update_stale_pools()


def hide_the_names(world):
    club = Club.objects.get(pk=world.club.pk)
    club.name, club.name_display = "Renamed Club", "hidden"
    club.save()


@pytest.mark.database
def test_every_public_answer_is_kept_and_is_never_stale(ask, data_files, monkeypatch):
    """Whenever its queries still hold, it is what Django would say with no cache at all."""
    start = timezone.now().replace(second=0) + timedelta(minutes=2)
    now = start
    monkeypatch.setattr(timezone, "now", lambda: now)

    def let_the_minute_run_out(world):
        nonlocal now
        now = start + timedelta(seconds=58)

    def afresh(address):
        cache.clear()
        with monkeypatch.context() as patch:
            patch.setattr(BuiltOnce, "get", lambda self, key, stamp, build: (stamp, build()))
            return ask(address)

    not_kept, stale, outdated = set(), [], set()
    for route, address, world in public_pages():
        now = start
        data_files.clear()
        kept = ask(address)
        if kept and kept.basis and data_files:
            stale.append(f"{route.name}: reads {data_files[0]}")
        is_left_out = kept and kept.basis is None and kept.status == 200
        if is_left_out and (ALWAYS_SHARED.fullmatch(route.name) or not opts_out(kept)):
            not_kept.add(route.name)
        for change in let_the_minute_run_out, rename_the_players, enter_the_scores, hide_the_names:
            if not (kept and kept.basis):
                break
            change(world)
            queries = kept.basis.queries
            if change is let_the_minute_run_out or (queries is not None and still_hold(queries)):
                if shown(afresh(address)) != shown(kept):
                    stale.append(f"{route.name}: {change.__name__}")
            else:
                outdated.add(change)
                kept = ask(address)
    # Each download of the data set counts against a limit.
    assert not_kept <= {"api-bot-dataset"}, "These read something of a visitor, or write."
    assert not stale, "A page that changes by the second, or with a file, must say `never_cache`."
    assert len(outdated) == 3


def test_a_kept_answer_is_the_same_for_everyone_who_could_get_it(ask):
    """The cache tells requests apart by the names of their cookies, and not by the values."""
    differing, shared = [], 0
    for route, address, world in public_pages():
        roles = [world.users[role] for role in ("organiser", "outsider")]
        browsers = [session_of(user) | {"entry_links": user.username} for user in roles]
        for change in (lambda world: None), hide_the_names:
            change(world)
            kept = ask(address, browsers[0], x_live="1")
            if kept and kept.basis:
                shared += 1
                if shown(ask(address, browsers[1], x_live="1")) != shown(kept):
                    differing.append(f"{route.name}, for another log-in")
        kept = ask(address)
        if kept and kept.basis and b"authorization" not in kept.basis.missing:
            token = f"Token {factories.token_for(world.organiser)}"
            if shown(ask(address, authorization=token)) != shown(kept):
                differing.append(f"{route.name}, with a token")
    assert not differing and shared > 10
