"""The page on which an author challenges a bot."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext_lazy as _

from common.forms import NumberField, posted, refusal_on_form, render_form
from games.bots.access import playable_versions, require_author
from games.bots.actions import USUAL_MATCHES, challenge_bot
from games.models import BotVersion
from tournaments.ladder.standings import ladder_versions


class ChallengeForm(forms.Form):
    opponent = forms.ModelChoiceField(BotVersion.objects.none(), label=_("Opponent"))
    matches = NumberField(
        label=_("Matches"),
        initial=USUAL_MATCHES,
        help_text=_("100 matches tell two bots apart if one is about 60 points stronger."),
    )

    def __init__(self, data: QueryDict | None, version: BotVersion, opponent: str) -> None:
        super().__init__(data, initial={"opponent": opponent})
        own = playable_versions().filter(bot__owner=version.bot.owner_id)
        offered = playable_versions().filter(pk__in=ladder_versions().values("pk")) | own
        field: Any = self.fields["opponent"]
        offered = offered.exclude(pk=version.pk).select_related("bot__owner", "player")
        field.queryset = offered.order_by("bot__name", "bot", "-number")

    def add_prefix(self, field_name: str) -> str:
        """Rename one box, since one called `matches` hides the form's `matches()` from scripts."""
        return "match_count" if field_name == "matches" else field_name


@login_required
def challenge(request: HttpRequest, pk: int) -> HttpResponse:
    version = get_object_or_404(BotVersion, pk=pk)
    author = require_author(request.user, version.bot)
    back = f"{version.get_absolute_url()}?version={version.number}"
    form = ChallengeForm(posted(request), version, request.GET.get("opponent", ""))
    if form.is_valid():
        with refusal_on_form(form):
            challenge_bot(author, version, **form.cleaned_data)
            messages.success(request, _("The matches are queued. Their results will show here."))
            return redirect(back)
    words = {
        "title": _("Challenge a bot"),
        "text": _("%(bot)s will play rated matches, on each set of cards from both sides.")
        % {"bot": version},
        "action": _("Play the matches"),
    }
    return render_form(request, "clubs/form.html", form, back=back, **words)
