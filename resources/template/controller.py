"""Drive at the opponent, and back to the centre when the rim is near."""

import math


def policy_step(obs):
    """Called 100 times a second. Returns a command from -1 to 1 for every motor."""
    x, y, _ = obs["my_pos"]
    goal_x, goal_y, _ = obs["opponent_pos"] if obs["my_edge_distance"] > 1.5 else (0, 0, 0)

    # The angle from our nose to the goal, positive to the left.
    error = math.remainder(math.atan2(goal_y - y, goal_x - x) - obs["my_yaw"], math.tau)
    turn = 1.5 * error - 0.2 * obs["my_angular_velocity"][2]
    forward = 0.8 if abs(error) < 0.5 else 0.0
    return {"left": forward - turn, "right": forward + turn}
