"""Any game as a PettingZoo environment, in which agents take turns."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(f"{error}: install qipan[pettingzoo]", name=error.name) from error

from ._native import Game, State
from .types import Viewer


class Env(AECEnv):  # type: ignore[misc]
    """Agent `player_N` holds seat N, and steps several times running where an action takes several steps.

    Rewards come at the end, so a seat that is out stays an agent until then. `render` gives SVG as `viewer` sees the
    game: by default a spectator, who knows no secret. `truth` is the state itself, which is not for agents.
    """

    truth: State

    def __init__(
        self,
        game: Game | str,
        *,
        position: str | None = None,
        max_plies: int | None = None,
        render_mode: str | None = None,
        viewer: Viewer = "spectator",
    ) -> None:
        super().__init__()
        if render_mode not in (None, "svg"):
            raise ValueError(f'render_mode must be "svg" or None, not {render_mode!r}')
        if max_plies is not None and max_plies < 1:
            raise ValueError("max_plies must be at least 1")
        self.game = Game(game) if isinstance(game, str) else game
        name = f"qipan_{self.game.id.replace('-', '_')}_v{self.game.revision}"
        self.metadata = {"name": name, "render_modes": ["svg"], "is_parallelizable": False}
        self.position, self.max_plies, self.render_mode, self.viewer = position, max_plies, render_mode, viewer
        self.possible_agents = [f"player_{seat}" for seat in range(self.game.seats)]
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self.action_spaces = {agent: spaces.Discrete(self.game.step_count) for agent in self._seats}
        self.observation_spaces = {agent: self._observation_space() for agent in self._seats}
        self._seeds = np.random.default_rng()
        self.reset()

    def _observation_space(self) -> spaces.Dict:
        most = float(np.finfo(np.float32).max)
        observation = spaces.Box(-most, most, (self.game.observation_size,), np.float32)
        return spaces.Dict(observation=observation, action_mask=spaces.Box(0, 1, (self.game.step_count,), np.int8))

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[np.int64]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """A seed fixes this game as in `Game.start`, and those that follow it. The one option is `position`."""
        position = (options or {}).get("position", self.position)
        state = self.game.start(position, seed=int(self._seeds.integers(2**63)) if seed is None else seed)
        if state.seat is None:
            raise ValueError("the game is over at its start")
        if seed is not None:
            self._seeds = np.random.default_rng(seed)
        self.truth = state
        self.agents = self.possible_agents.copy()
        self.agent_selection = self.agents[state.seat]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = self.rewards.copy()
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = self.terminations.copy()
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        seat = self._seats[agent]
        return {"observation": self.truth.observation(seat), "action_mask": self.truth.mask(seat)}

    def step(self, action: int | np.integer[Any] | None) -> None:
        """An illegal step raises `IllegalAction`, and changes nothing."""
        if not self.agents:
            raise ValueError("the game is over: call reset")
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if action is None:
            raise ValueError("None is the step only of an agent whose game is over")
        state = self.truth
        state.step(action)
        if (seat := state.seat) is None:
            self.rewards = dict(zip(self.agents, state.rewards, strict=True))
            self._accumulate_rewards()
            self.terminations = dict.fromkeys(self.agents, True)
            return
        self.agent_selection = self.possible_agents[seat]
        if self.max_plies is not None and state.plies >= self.max_plies:
            self.truncations = dict.fromkeys(self.agents, True)

    def render(self) -> str | None:
        return self.truth.svg(self.viewer) if self.render_mode else None

    def close(self) -> None:
        """It holds nothing to release."""


env = Env
"""PettingZoo's usual name."""
