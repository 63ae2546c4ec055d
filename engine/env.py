"""65 as a PettingZoo environment. It needs an extra: `pip install ".[train]"` in a clone."""

from typing import Any

import numpy as np

from engine import observation
from engine.cards import DECK, SEATS, other_side, side_of
from engine.deal import Deal
from engine.dealing import derive_seed, new_seed
from engine.errors import NotACard
from engine.observation import Observation, encode
from engine.scoring import MAX_POINTS

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper
except ModuleNotFoundError as error:
    message = 'engine.env needs PettingZoo. Install sixtyfive with its extra: "sixtyfive[train]"'
    raise ModuleNotFoundError(message, name=error.name) from error

__all__ = ["DealEnv", "encode", "env", "raw_env"]


class DealEnv(AECEnv):  # type: ignore[misc]
    """An episode is one deal. The agents are the four seats, and an action is an index in `DECK`.

    When a trick ends, each seat is rewarded with its side's points from it less the other side's.
    An illegal action raises `IllegalCard` and changes nothing.
    """

    metadata = {"name": "sixtyfive_v0", "render_modes": ["ansi"], "is_parallelizable": False}

    def __init__(self, render_mode: str | None = None) -> None:
        super().__init__()
        if render_mode not in (None, "ansi"):
            raise ValueError(f"render_mode must be None or 'ansi', not {render_mode!r}")
        self.render_mode = render_mode
        self.possible_agents = list(SEATS)
        self.observation_spaces = {seat: _observation_space() for seat in SEATS}
        self.action_spaces = {seat: spaces.Discrete(len(DECK)) for seat in SEATS}
        self._seed = new_seed()
        self._episodes = 0

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deal again. A seed fixes this deal and those of the unseeded resets that follow."""
        if seed is not None:
            self._seed, self._episodes = str(seed), 0
        self._episodes += 1
        self.deal = Deal.from_seed(derive_seed(self._seed, self._episodes))
        self.agents = list(SEATS)
        self.agent_selection = self.deal.turn
        self.rewards = dict.fromkeys(SEATS, 0)
        self._cumulative_rewards = dict.fromkeys(SEATS, 0)
        self.terminations = dict.fromkeys(SEATS, False)
        self.truncations = dict.fromkeys(SEATS, False)
        self.infos: dict[str, dict[str, Any]] = {seat: {} for seat in SEATS}

    def observe(self, agent: str) -> Observation:
        return encode(self.deal.view(agent))

    def step(self, action: int | None) -> None:
        if self.deal.is_over:
            self._was_dead_step(action)
            return
        player, before = self.deal.turn, self.deal.points
        if action is None or action not in range(len(DECK)):
            raise NotACard(player, action)
        self.deal.play(DECK[action])

        gained = {side: points - before[side] for side, points in self.deal.points.items()}
        for seat in SEATS:
            self.rewards[seat] = gained[side_of(seat)] - gained[other_side(side_of(seat))]
        self._cumulative_rewards[player] = 0
        self._accumulate_rewards()
        self.terminations = dict.fromkeys(SEATS, self.deal.is_over)
        self.agent_selection = self.deal.turn

    def render(self) -> str | None:
        """With `render_mode="ansi"`, all four hands, the trick and the points, as text."""
        if self.render_mode is None:
            return None
        deal = self.deal
        lines = [f"{seat}: {' '.join(deal.hand(seat))}" for seat in SEATS]
        lines.append(f"Trick led by {deal.leader}: {' '.join(deal.trick)}")
        lines.append(f"Points: NS {deal.points['NS']}, EW {deal.points['EW']}")
        return "\n".join(lines)

    def close(self) -> None:
        """There is nothing to release."""


raw_env = DealEnv


def env(render_mode: str | None = None) -> Any:
    """A PettingZoo AEC environment, with action masks, that checks the order of its calls."""
    return OrderEnforcingWrapper(DealEnv(render_mode))


def _observation_space() -> Any:
    highest = np.ones(observation.SIZE, dtype=np.int8)
    highest[observation.POINTS :] = MAX_POINTS
    return spaces.Dict(
        {
            "observation": spaces.Box(np.zeros_like(highest), highest, dtype=np.int8),
            "action_mask": spaces.Box(0, 1, (len(DECK),), dtype=np.int8),
        }
    )
