"""One player's or team's rating, with the matches behind it."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from clubs.access import Viewer
from clubs.models import Player, Team
from ratings.queries.lookup import Ratings
from ratings.queries.outings import Outing, Outings
from ratings.queries.ranking import Named, Ranking, Row, joined

# The chart and the records look this far back, so that a long career's page is no slower.
RECENT_MATCHES = 500


@dataclass
class Record:
    id: int
    name: str
    team: int | None = None
    wins: int = 0
    losses: int = 0
    gain: float = 0.0
    draws: int = 0


class Career:
    def __init__(self, viewer: Viewer, subject: Player | Team) -> None:
        self.subject = subject
        self.club = (subject.a if isinstance(subject, Team) else subject).club
        self.ranking = Ranking(viewer, self.club, isinstance(subject, Team))
        self.outings = Outings(subject, self.ranking.names)

    @cached_property
    def row(self) -> Row:
        subject, names = self.subject, self.ranking.names
        if line := self.ranking.lines.get(subject.pk):
            return self.ranking.rows([line])[0]
        if isinstance(subject, Team):
            who = [Named(player.pk, names.player(player)) for player in subject.players]
            figures = Ratings(teams=[subject]).team(subject)
        else:
            who = [Named(subject.pk, names.player(subject))]
            figures = Ratings(players=[subject.pk]).player(subject.pk)
        return Row(None, subject.pk, joined(who), who, *figures, provisional=figures[1] > 0)

    @cached_property
    def recent(self) -> list[Outing]:
        return self.outings[:RECENT_MATCHES]

    @cached_property
    def partners(self) -> list[Record]:
        """A player's partners, by the points gained with each."""
        if self.ranking.teams:
            return []
        together = defaultdict(list)
        for outing in self.recent:
            first, second = outing.ours.players
            together[second if first.id == self.subject.pk else first].append(outing)
        records = [_record(who, outings, outings[0].ours.team) for who, outings in together.items()]
        return sorted(records, key=lambda record: (-record.gain, record.id))

    @cached_property
    def opponents(self) -> list[Record]:
        """Head to head: a team against teams and a player against players, most met first."""
        against = defaultdict(list)
        for outing in self.recent:
            for who in {outing.theirs.named} if self.ranking.teams else set(outing.theirs.players):
                against[who].append(outing)
        records = [_record(who, outings) for who, outings in against.items()]
        return sorted(
            records, key=lambda record: (-record.wins - record.losses - record.draws, record.id)
        )


def _record(who: Named, outings: list[Outing], team: int | None = None) -> Record:
    wins = sum(outing.won for outing in outings)
    gain = sum(outing.gain for outing in outings)
    draws = sum(outing.drawn for outing in outings)
    return Record(who.id, who.name, team, wins, len(outings) - wins - draws, gain, draws)
