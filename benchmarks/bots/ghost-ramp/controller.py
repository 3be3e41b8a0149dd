"""Drives straight ahead."""


def policy_step(obs):
    return dict.fromkeys(obs["my_actuator_velocity"], 0.3)
