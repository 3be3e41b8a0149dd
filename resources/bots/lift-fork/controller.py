"""Lift Fork: slide the tines under, lift the opponent off its wheels and carry it to the rim.

HUNT -> CARRY -> DUMP -> RETREAT -> HUNT, with RESCUE taking over near the rim.
"""

import math

WHEELS = ("fl", "fr", "ml", "mr", "rl", "rr")
WHEEL_RADIUS, HALF_TRACK = 0.17, 0.62
GEAR, AXLE_DAMPING, WHEEL_GAIN = 1100.0, 25.0, 40.0
TYRE_FRICTION = 1.6
SAFE_RADIUS, BRAKING = 6.55, 4.5
FORK_DOWN, FORK_CARRY = -0.04, 0.30  # radians at the lift joint


def clamp(value, low, high):
    return max(low, min(high, value))


def wrap(angle):
    return (angle + math.pi) % math.tau - math.pi


def room(position, heading):
    """Metres of travel along a heading before leaving the safe circle."""
    x, y = float(position[0]), float(position[1])
    along = x * math.cos(heading) + y * math.sin(heading)
    return math.sqrt(along * along + max(0.0, SAFE_RADIUS**2 - x * x - y * y)) - along


def recent_speed(obs):
    """Mean ground speed over the history window, which ignores chassis shake."""
    history = obs["obs_history"]
    if not history:
        return 0.0
    oldest = history[0]
    seconds = (obs["t"] - oldest["t"]) * obs["control_dt"]
    return math.dist(obs["my_pos"][:2], oldest["my_pos"][:2]) / seconds


class Forklift:
    def __init__(self):
        self.state, self.since = "HUNT", 0.0
        self.tyre_load = dict.fromkeys(WHEELS, 1300.0)  # newtons, smoothed
        self.fork_load = 0.0  # force from the opponent on the fork, smoothed
        self.stuck_for = 0.0

    def enter(self, state, now):
        self.state, self.since = state, now

    def sense(self, obs):
        """Turn the last step's contact impulses into tyre and fork loads."""
        interval = obs["contact_interval"]
        if interval <= 0:
            return
        tyres, fork = dict.fromkeys(WHEELS, 0.0), 0.0
        for record in obs["contact_impulses"]:
            part, _, label = record["my_geom"].partition("_")
            if part == "tyre" and record["other_kind"] != "self":
                tyres[label] += max(0.0, record["impulse_on_me"][2]) / interval
            elif part in ("tine", "tip", "fork") and record["other_kind"] == "opponent":
                fork += math.hypot(*record["impulse_on_me"]) / interval
        for wheel in WHEELS:
            self.tyre_load[wheel] += 0.25 * (tyres[wheel] - self.tyre_load[wheel])
        self.fork_load += 0.1 * (min(fork, 8000.0) - self.fork_load)
        straining = self.fork_load > 300 and recent_speed(obs) < 0.15
        self.stuck_for = self.stuck_for + interval if straining else 0.0

    def choose_state(self, obs, error):
        now, distance = obs["elapsed_time"], obs["distance_to_opponent"]
        age = now - self.since
        if obs["my_edge_distance"] < 0.75 and self.state != "RESCUE":
            self.enter("RESCUE", now)
        elif self.state == "RESCUE":
            if obs["my_edge_distance"] > 1.3:
                self.enter("HUNT", now)
        elif self.state == "RETREAT":
            if age > 0.9:
                self.enter("HUNT", now)
        elif obs["my_inactivity_timer"] > 6.0 or self.stuck_for > 3.0:
            self.enter("RETREAT", now)
        elif self.state == "HUNT":
            if self.fork_load > 400 and distance < 1.9 and abs(error) < 0.6:
                self.enter("CARRY", now)
        elif self.state == "CARRY":
            if room(obs["my_pos"], obs["my_yaw"]) < 0.25:
                self.enter("DUMP", now)
            elif age > 0.5 and (self.fork_load < 60 or abs(error) > 1.0):
                self.enter("HUNT", now)
        elif age > 0.7:  # DUMP is over
            self.enter("RETREAT", now)

    def wheel_commands(self, obs, joints, speed, error):
        """Skid steering, each wheel's torque capped near what its load can transmit."""
        rate = clamp(4.5 * error, -3.0, 3.0)
        split = HALF_TRACK * (1.5 * rate + 1.2 * (rate - obs["my_angular_velocity"][2]))
        commands = {}
        for wheel in WHEELS:
            spin = joints["axle_" + wheel]["velocity"]
            target = (speed - split if wheel[1] == "l" else speed + split) / WHEEL_RADIUS
            grip = 1.15 * TYRE_FRICTION * self.tyre_load[wheel] * WHEEL_RADIUS + 80.0
            torque = clamp((WHEEL_GAIN + AXLE_DAMPING) * (target - spin), -grip, grip)
            commands["drive_" + wheel] = clamp((torque + AXLE_DAMPING * spin) / GEAR, -1.0, 1.0)
        return commands

    def step(self, obs):
        position, yaw = obs["my_pos"], obs["my_yaw"]
        joints = obs["my_robot"]["joints"]
        offset = obs["opponent_pos"] - position
        aim = offset + min(0.3, 0.07 * obs["distance_to_opponent"]) * obs["opponent_velocity"]
        error = wrap(math.atan2(aim[1], aim[0]) - yaw)
        self.sense(obs)
        self.choose_state(obs, error)

        fork = FORK_DOWN
        if self.state == "HUNT":
            speed = 4.0 * max(0.0, 1.0 - abs(error) / 0.8)
        elif self.state == "CARRY":
            # Give the lift back if the load starts to tip us onto our nose.
            speed, fork = 4.0, FORK_CARRY - 3.0 * max(0.0, obs["my_pitch"] - 0.04)
        elif self.state == "DUMP":
            speed = 1.0  # fork down and brakes on: the load slides off the tines
        elif self.state == "RETREAT":
            speed = -3.0 if room(position, yaw + math.pi) > 0.4 else 3.0
        else:  # RESCUE: make for the centre with whichever end points that way
            inward = wrap(math.atan2(-position[1], -position[0]) - yaw)
            error = inward if abs(inward) < math.pi / 2 else wrap(inward + math.pi)
            speed = 3.0 * math.cos(inward)

        # Edge safety: never go faster than we can stop.
        ahead = math.sqrt(2 * BRAKING * room(position, yaw))
        behind = math.sqrt(2 * BRAKING * room(position, yaw + math.pi))
        commands = self.wheel_commands(obs, joints, clamp(speed, -behind, ahead), error)

        # Press down only lightly, or the tines would jack the front wheels up.
        lift = joints["lift"]
        floor = -0.03 if lift["position"] < 0.04 else -0.4
        commands["lifter"] = clamp(5.0 * (fork - lift["position"]) - 0.05 * lift["velocity"], floor, 1.0)
        return commands


forklift = Forklift()


def policy_step(obs):
    return forklift.step(obs)
