import random
import sys
import threading

import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence
from pettingzoo.test import api_test, seed_test
from support import every_game, played, variants

import qipan
from qipan import Batch, Game, IllegalAction
from qipan.pettingzoo import Env


# PettingZoo warns of these in any environment with masks that is not one of its own.
@pytest.mark.filterwarnings("ignore:Observation space for each agent probably", "ignore:Observation is not a NumPy")
@pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros")
@every_game
def test_pettingzoo_accepts_the_environment(game_id: str) -> None:
    api_test(Env(game_id), num_cycles=25)
    api_test(Env(variants(game_id)[-1], max_plies=6), num_cycles=100)
    seed_test(lambda: Env(game_id), num_cycles=25)


@pytest.mark.parametrize("game", [Game("tic-tac-toe"), Game("snakes-and-ladders", seats=3), Game("fog-chess")])
def test_each_agent_gets_its_reward_at_the_end(game: Game) -> None:
    env, chance, rewards = Env(game), random.Random(0), {}
    env.reset(seed=0)
    for agent in env.agent_iter():
        seen, rewards[agent], terminated, truncated, _ = env.last()
        assert not truncated
        env.step(None if terminated else chance.choice(seen["action_mask"].nonzero()[0]))
    assert [rewards[agent] for agent in env.possible_agents] == env.truth.rewards
    assert sum(rewards.values()) == 0 < max(rewards.values())


def test_a_seed_fixes_the_games_that_follow_too() -> None:
    def deals(env: Env) -> list[str]:
        positions = []
        for seed in (5, None, None):
            env.reset(seed)
            positions.append(env.truth.position)
        return positions

    first = deals(Env("banqi"))
    assert first == deals(Env("banqi"))
    assert len(set(first)) == 3


@pytest.mark.parametrize("game_id", [game_id for game_id in qipan.game_ids() if Game(game_id).has_secrets])
def test_an_environment_gives_no_secret_away(game_id: str) -> None:
    env, twin = Env(game_id, render_mode="svg"), Env(game_id, render_mode="svg")
    env.reset(seed=0)
    for _ in range(12):
        env.step(env.truth.legal_steps()[-1])
    for seat, agent in enumerate(env.agents):
        twin.truth = env.truth.redraw_unseen(seat, seed=0)
        assert data_equivalence(env.observe(agent), twin.observe(agent), exact=True)
        assert (env.infos[agent], env.rewards[agent]) == ({}, 0)
    twin.truth = env.truth.redraw_unseen("spectator", seed=0)
    assert twin.truth.position != env.truth.position
    assert twin.render() == env.render() is not None


def test_an_illegal_step_changes_nothing() -> None:
    env = Env("chess")
    with pytest.raises(IllegalAction):
        env.step(0)
    assert (env.agent_selection, env.truth.plies) == ("player_0", 0)

    batch = Batch("tic-tac-toe", 2)
    with pytest.raises(IllegalAction, match="game 1"):
        batch.step([0, 9])
    for steps in ([0], [0.5, 1], [[0, 1]]):
        with pytest.raises(ValueError, match="steps"):
            batch.step(steps)
    assert batch.state(0).plies == 0


@every_game
def test_a_batch_plays_as_single_states_do(game_id: str) -> None:
    batch = Batch(game_id, 2, seed=1, max_plies=8)
    for _ in range(20):
        states, seen, steps = [batch.state(0), batch.state(1)], batch.observe(), batch.random_steps()
        stepped = batch.step(steps)
        for index, state in enumerate(states):
            assert np.array_equal(seen.observations[index], state.observation())
            assert np.array_equal(seen.masks[index], state.mask())
            assert seen.seats[index] == state.seat
            state.step(steps[index])
            assert stepped.rewards[index].tolist() == state.rewards
            assert stepped.terminated[index] == state.is_over
            assert stepped.truncated[index] == (state.plies == 8 and not state.is_over)
            if state.is_over or state.plies == 8:
                assert batch.state(index).plies == 0
            else:
                assert batch.state(index).position == state.position


def test_a_batchs_seed_fixes_a_different_deal_for_each_game() -> None:
    first, second = ([Batch("banqi", 4, seed=3).state(index).position for index in range(4)] for _ in range(2))
    assert first == second
    assert len(set(first)) == 4


def test_a_batch_cannot_be_empty_or_over_at_its_start() -> None:
    with pytest.raises(ValueError, match="from 1"):
        Batch("chess", 0)
    with pytest.raises(qipan.SetupError, match="over"):
        Batch("tic-tac-toe", 1, position=played(Game("tic-tac-toe"), 9).position)


@pytest.mark.parametrize("call", ["step", "observe"])
def test_a_batch_releases_the_gil(call: str) -> None:
    batch, go, ran = Batch("xiangqi", 64)._games, threading.Event(), threading.Event()

    def run() -> None:
        go.wait()
        ran.set()

    other, interval = threading.Thread(target=run), sys.getswitchinterval()
    # Then the other thread can run only when this one lets go.
    sys.setswitchinterval(1000)
    try:
        batch.step(batch.random_steps())
        other.start()
        go.set()
        for _ in range(1000):
            if ran.is_set():
                break
            _ = batch.step(batch.random_steps()) if call == "step" else batch.observe()
        assert ran.is_set()
    finally:
        sys.setswitchinterval(interval)
        other.join()
