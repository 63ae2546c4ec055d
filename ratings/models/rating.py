"""A rating, and what each match did to it."""

from django.db import models
from django.db.models import Q

from clubs.models import Player, Team
from games.models import Match
from ratings.models.pool import Pool, Step


class Rating(models.Model):
    """A player's strength, or what a team adds to its players' (see `model.team_rating`).

    A club's ratings are recomputed in the draft fields and published only once they have caught
    up, so that readers never see them wound back. A row with no `matches` is not published yet.

    The bots' rows are all replaced after each joint fit, and have no drafts. There the `variance`
    of a team of two bots is that of the whole team, since their errors are not independent.
    """

    pool = models.ForeignKey(Pool, models.CASCADE, related_name="ratings", db_index=False)
    player = models.OneToOneField(
        Player, models.DO_NOTHING, null=True, blank=True, db_constraint=False, related_name="+"
    )
    team = models.OneToOneField(
        Team, models.DO_NOTHING, null=True, blank=True, db_constraint=False, related_name="+"
    )
    matches = models.PositiveIntegerField(default=0)
    wins = models.PositiveIntegerField(default=0)
    mean = models.FloatField(default=0)
    variance = models.FloatField(default=0)
    day = models.FloatField(default=0, help_text="Of the last match, in days since 1970.")
    publication = models.BigIntegerField(
        default=0, help_text="The pool's count when it last moved."
    )

    # For bots alone.
    anchored = models.BooleanField(default=True, help_text="Matches link it to the anchor.")
    month_ago = models.FloatField(null=True, blank=True, help_text="The mean 30 days earlier.")
    lead_over = models.PositiveIntegerField(
        null=True, blank=True, help_text="The number of the bot's previous rated version."
    )
    lead = models.FloatField(default=0)
    lead_deviation = models.FloatField(default=0)

    unpublished = models.BooleanField(default=True)
    draft_matches = models.PositiveIntegerField(default=0)
    draft_wins = models.PositiveIntegerField(default=0)
    draft_mean = models.FloatField(default=0)
    draft_variance = models.FloatField(default=0)
    draft_day = models.FloatField(default=0)
    draft_newness = models.FloatField(default=0)
    draft_handicap = models.FloatField(default=0)

    class Meta:
        indexes = [
            # Both are partial, or SQLite could take either for the other's query and scan the pool.
            models.Index(
                name="ratings_published", fields=["pool", "publication"], condition=Q(matches__gt=0)
            ),
            models.Index(name="ratings_to_publish", fields=["pool"], condition=Q(unpublished=True)),
        ]
        constraints = [
            models.CheckConstraint(
                name="a_player_or_a_team",
                condition=Q(player=None, team__isnull=False) | Q(player__isnull=False, team=None),
            )
        ]

    def __str__(self) -> str:
        return f"Rating of player {self.player_id}" if self.player_id else f"Team {self.team_id}"


class RatingChange(models.Model):
    """What one match did to one rating in a club. For bots, see `ratings.queries.bot_history`."""

    step = models.ForeignKey(Step, models.CASCADE, db_constraint=False, related_name="changes")
    rating = models.ForeignKey(
        Rating, models.DO_NOTHING, db_constraint=False, db_index=False, related_name="changes"
    )
    match = models.ForeignKey(
        Match, models.DO_NOTHING, db_constraint=False, db_index=False, related_name="+"
    )
    played_at = models.DateTimeField()
    as_ns = models.BooleanField()
    won = models.BooleanField()
    chance = models.FloatField(help_text="Of winning, beforehand.")
    mean_before = models.FloatField(help_text="The rating's own term.")
    gain = models.FloatField()
    value = models.FloatField(help_text="Afterwards. A team's includes its players'.")
    deviation = models.FloatField()

    class Meta:
        indexes = [models.Index(name="rating_history", fields=["rating", "played_at", "match"])]

    def __str__(self) -> str:
        return f"{self.gain:+.0f} in match {self.match_id}"
