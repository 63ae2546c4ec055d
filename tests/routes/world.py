"""A small site for the route walker. Each part is made when a route first asks for it."""

from functools import cached_property

from tests.support import factories, tournaments, uploads
from tournaments.history.progress import matches_of
from tournaments.rounds.actions import pair_next_round


class World:
    def __init__(self, scale=1):
        self.scale = scale
        self.club = factories.make_club("Atout Club")
        self.other_club = factories.make_club("Other Club")
        self.users = {
            "visitor": None,
            "author": factories.make_user("author"),
            "member": factories.make_user("member", self.club, "member"),
            "outsider": factories.make_user("outsider", self.other_club),
            "organiser": factories.make_user("organiser", self.club),
            "admin": factories.make_user("admin", admin=True),
        }
        self.organiser = self.users["organiser"]
        self.role = "visitor"

    @property
    def user(self):
        self.depends_on_role = True
        return self.users[self.role]

    @cached_property
    def contest(self):
        """Open, with a sealed submission from `author` and one from `rival`, a fellow student."""
        self.users["rival"] = factories.make_user("rival", self.club, "member")
        contest = uploads.make_contest(self.club, share_source=True, matches=2)
        others = [factories.make_user() for _ in range(2 * self.scale - 2)]
        for author in self.users["author"], self.users["rival"], *others:
            uploads.passed(author, contest)
        return contest

    @cached_property
    def player(self):
        return factories.make_player(self.club, "Hélène Dupré")

    @cached_property
    def team(self):
        return factories.make_team(self.club)

    @cached_property
    def open_tournament(self):
        return tournaments.people_tournament(4 * self.scale, club=self.club)

    @cached_property
    def tournament(self):
        """A Swiss of five whose round 1 is paired, and has no result."""
        tournament = tournaments.people_tournament(5 * self.scale, club=self.club)
        pair_next_round(None, tournament)
        return tournament

    @cached_property
    def entry(self):
        """It sits NS in `match`."""
        return self.match.leg.pairing.places.get(side="NS").entry

    @cached_property
    def match(self):
        return tournaments.unplayed(self.tournament)[0]

    @cached_property
    def finished_match(self):
        return tournaments.play_round(tournaments.people_tournament(4, club=self.club))[0]

    @cached_property
    def bot_tournament(self):
        """Finished."""
        return tournaments.play_out(
            tournaments.bot_tournament(club=self.club, target=1, matches_per_pairing=2 * self.scale)
        )

    @cached_property
    def bot_match(self):
        return matches_of(self.bot_tournament).earliest("id")
