"""Plain competent policies for the tasks that have opponents, and a way to play them without the sandbox."""

from random import Random
from statistics import fmean

import numpy as np

from engine.tasks.registry import find_task, open_environment
from engine.tasks.task import Episode


def play(env, episode, policy):
    """`policy(obs, legal)` acts for every seat. Returns the score."""
    seen, score = env.reset(episode), 0.0
    while seen:
        seen, reward = env.step({seat: policy(obs, env.legal(seat)) for seat, obs in seen.items()})
        score += reward
    return score


def scores_by_opponent(name, policy, seeds):
    task = find_task(name)
    env = open_environment(task)
    return [
        fmean(play(env, Episode(seed, opponent, side), policy) for seed in range(seeds) for side in range(task.sides))
        for opponent in task.opponents
    ]


def at_random(seed):
    random = Random(seed)
    return lambda obs, legal: random.choice(legal.allowed)


def ball_chaser(obs, legal):
    x, _, _, _, ball_x, ball_y, ball_vx, ball_vy = obs[:8]
    flight = (ball_vy + max(0, ball_vy**2 + 58.8 * (ball_y - 1.9)) ** 0.5) / 29.4
    landing = 23.5 - abs(23.5 - (ball_x + ball_vx * flight))
    gap = (landing + 0.7 if landing > 0 else 11) - x
    return 0 if abs(gap) < 0.3 else 2 if gap > 0 else 1


def disc(radius):
    """Offsets (x, y) in the order in which the briefs number them."""
    return [(x, y) for y in range(-3, 4) for x in range(-3, 4) if x * x + y * y <= radius * radius]


def around(radius):
    return [cell for cell in disc(radius) if cell != (0, 0)]


# By the number of actions: the moves, the attacks and the channels that show a target.
UNITS = {
    33: (disc(3), around(1), [3]),
    13: (disc(1), [(0, -1), (1, -1), (-1, 0), (2, 0), (-1, 1), (2, 1), (0, 2), (1, 2)], [3]),
    21: (disc(2), around(1.5), [3]),
    9: (disc(1), around(1), [5, 7]),
    25: (disc(2), around(2), [3, 5]),
}


def sighted(obs, channels):
    return np.argwhere(obs[..., channels].any(-1))[:, ::-1] - (len(obs) - 1) // 2


def attacker(obs, legal):
    moves, attacks, channels = UNITS[len(legal.allowed)]
    targets = sighted(obs, channels).tolist()
    for action, cell in enumerate(attacks, len(moves)):
        if list(cell) in targets:
            return action
    free = [move for move in moves if list(move) not in targets]
    return moves.index(min(free, key=lambda move: gap(move, targets))) if targets else moves.index((0, 0))


def evader(obs, legal):
    predators, walls = sighted(obs, [3]).tolist(), sighted(obs, [0]).tolist()
    free = [move for move in disc(1.5) if list(move) not in walls]
    return disc(1.5).index(max(free, key=lambda move: gap(move, predators)) if predators else (0, 0))


def gap(cell, others):
    return min((cell[0] - x) ** 2 + (cell[1] - y) ** 2 for x, y in others)


def charger(obs, legal):
    """Drives the forklift at its opponent, and lifts on contact."""
    dx, dy, _ = obs["opponent_pos"] - obs["my_pos"]
    bearing = (np.arctan2(dy, dx) - obs["my_yaw"] + np.pi) % (2 * np.pi) - np.pi
    speed, turn = max(0, np.cos(bearing)), 3 * bearing - 0.3 * obs["my_angular_velocity"][2]
    if obs["my_edge_distance"] < 1.2 and obs["opponent_edge_distance"] < obs["my_edge_distance"]:
        speed = -1
    return np.clip([*[speed - turn, speed + turn] * 3, 1 if obs["opponent_contact"] else -0.1], -1, 1)
