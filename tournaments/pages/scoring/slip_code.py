"""Where a score slip's QR code leads. Both sides handle the slip, so the code holds no secret."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from clubs.access import can_organise
from clubs.privacy import names_for
from tournaments.access import own_entry_in
from tournaments.frame import explains_gone, remembered_entries, show
from tournaments.pages.scoring.tables import leg_of, table_at


@never_cache
@require_safe
@explains_gone("tournaments/scoring/slip_gone.html")
def slip_page(request: HttpRequest, pk: int) -> HttpResponse:
    leg, viewer = leg_of(pk), request.user
    match, tournament = leg.match, leg.pairing.round.tournament
    if tournament.is_automatic:
        raise Http404
    if can_organise(viewer, tournament.club):
        return redirect("match-score", pk)
    seated = set(leg.pairing.places.values_list("entry", flat=True))
    remembered = next((one for one in remembered_entries(request) if one.pk in seated), None)
    if entry := remembered or own_entry_in(match, viewer):
        return redirect(entry.private_path)
    table = table_at(leg, names_for(viewer, tournament.club))
    return show(request, "tournaments/scoring/slip.html", tournament, table=table)
