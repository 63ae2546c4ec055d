"""The list of bots, and a bot's own page."""

from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Exists, Max, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from common.refusals import refusal_as_message
from common.searching import Search
from games.bots.access import owns, require_author
from games.bots.results import RECENT, recent_matches, results_per_opponent
from games.bots.waiting import waits_of_uploads
from games.models import Bot, BotVersion, Match, Trial
from tournaments.actions.bot_files import discard_version
from tournaments.ladder.standings import ladder_standings, rated

LISTED_MATCHES = 10
MOST_VERSIONS = MOST_OPPONENTS = 50


@require_safe
def bot_list(request: HttpRequest) -> HttpResponse:
    ready = BotVersion.objects.filter(bot=OuterRef("pk"), status=BotVersion.Status.READY)
    bots = Bot.objects.select_related("owner").order_by("retired", "name", "pk")
    bots = bots.annotate(newest=Max("versions__number"))
    search = Search(request.GET.get("q", ""))
    others = search.in_fields(bots.filter(Exists(ready)), "name", "owner__username")
    context = {
        "mine": bots.filter(owner=request.user) if request.user.is_authenticated else [],
        "page_obj": Paginator(others, 50).get_page(request.GET.get("page")),
    }
    return render(request, "tournaments/ladder/list.html", context)


@require_safe
def bot_page(request: HttpRequest, pk: int) -> HttpResponse:
    bot = get_object_or_404(Bot.objects.select_related("owner"), pk=pk)
    versions = list(bot.versions.select_related("player").order_by("-number"))
    ready = [version for version in versions if version.status == BotVersion.Status.READY]
    asked = (version for version in ready if str(version.number) == request.GET.get("version"))
    shown = next(asked, ready[0] if ready else None)
    is_author = owns(request.user, bot)
    context: dict[str, Any] = {
        "bot": bot,
        "is_author": is_author,
        "newest": versions[0],
        "wait": waits_of_uploads().get(versions[0].pk),
        "trial": Trial.objects.filter(version=versions[0]).first() if is_author else None,
        "versions": Paginator(versions, MOST_VERSIONS).get_page(request.GET.get("page")),
    }
    context["rows"] = rated(context["versions"])
    if shown:
        on_ladder = (row for row in ladder_standings() if row.version == shown)
        opponents = results_per_opponent(shown)
        finished = recent_matches(shown, Match.objects.exclude(winner=""))
        context |= {
            "shown": next(on_ladder, None) or rated([shown])[0],
            "window": RECENT,
            "opponents": opponents[:MOST_OPPONENTS],
            "forfeits": sum(versus.forfeits for versus in opponents),
            "matches": [_from_side_of(shown, match) for match in finished[:LISTED_MATCHES]],
        }
    return render(request, "tournaments/ladder/bot.html", context)


def _from_side_of(version: BotVersion, match: Match) -> dict[str, object]:
    ours, theirs = ("NS", "EW") if version.player in match.ns.players else ("EW", "NS")
    return {
        "match": match,
        "opponent": match.ew if ours == "NS" else match.ns,
        "won": match.winner == ours,
        "score": f"{match.victory_points[ours]}–{match.victory_points[theirs]}",
    }


@login_required
def discard(request: HttpRequest, pk: int) -> HttpResponse:
    version = get_object_or_404(BotVersion, pk=pk)
    author = require_author(request.user, version.bot)
    if request.method == "POST":
        with refusal_as_message(request):
            discard_version(author, version)
        return redirect(version)
    context = {
        "title": _("Delete the files of %(bot)s?") % {"bot": version},
        "text": _("This version will never play again. Its results and its rating stay."),
        "action": _("Delete the files"),
        "cancel_url": version.get_absolute_url(),
    }
    return render(request, "confirm.html", context)
