"""Low Wedge: keep the ramp toward the opponent, get under it and shove it over the rim."""

import collections
import math

WHEEL_RADIUS, HALF_TRACK = 0.18, 0.60
GEAR, AXLE_DAMPING, WHEEL_GAIN = 1800.0, 45.0, 70.0
SAFE_RADIUS = 6.65  # every tyre is on the platform while the centre of mass is inside this
BRAKING = 6.0  # m/s^2 that we can count on
CHARGE_SPEED = 4.5
MAX_LEAD = 3.0  # m/s that the wheel target may differ from ground speed

trail = collections.deque(maxlen=24)  # own position at 4 Hz: the last six seconds
memory = {"tick": 0, "escape_until": 0, "escape_sign": -1.0, "losing": 0, "peel_until": 0, "peel": 1.0}


def clamp(value, low, high):
    return max(low, min(high, value))


def wrap(angle):
    return (angle + math.pi) % math.tau - math.pi


def room(x, y, heading):
    """Metres we can travel along a heading before leaving the safe circle."""
    along = x * math.cos(heading) + y * math.sin(heading)
    slack = max(0.0, SAFE_RADIUS**2 - x * x - y * y)
    return math.sqrt(along * along + slack) - along


def stalled():
    """True after six seconds in about the same place; ten would lose the match."""
    if len(trail) < trail.maxlen:
        return False
    xs, ys = zip(*trail, strict=True)
    return max(max(xs) - min(xs), max(ys) - min(ys)) < 0.52


def drive(obs, speed, heading_error):
    """Skid steering with a yaw-rate loop outside a speed loop for each wheel."""
    yaw = obs["my_yaw"]
    ground = obs["my_velocity"][0] * math.cos(yaw) + obs["my_velocity"][1] * math.sin(yaw)
    speed = clamp(speed, ground - MAX_LEAD, ground + MAX_LEAD)
    rate = clamp(5.0 * heading_error, -3.5, 3.5)
    split = HALF_TRACK * (1.5 * rate + 1.2 * (rate - obs["my_angular_velocity"][2]))
    commands = {}
    for name, spin in obs["my_actuator_velocity"].items():
        target = (speed - split if name.endswith("l") else speed + split) / WHEEL_RADIUS
        commands[name] = clamp((AXLE_DAMPING * target + WHEEL_GAIN * (target - spin)) / GEAR, -1.0, 1.0)
    return commands


def policy_step(obs):
    x, y = float(obs["my_pos"][0]), float(obs["my_pos"][1])
    yaw = obs["my_yaw"]
    tick = memory["tick"] = memory["tick"] + 1
    if tick % 25 == 0:
        trail.append((x, y))

    # Aim a little ahead of a moving opponent.
    ox, oy = float(obs["opponent_pos"][0]), float(obs["opponent_pos"][1])
    distance = math.hypot(ox - x, oy - y)
    lead = min(0.35, 0.08 * distance)
    aim_x, aim_y = ox + lead * obs["opponent_velocity"][0], oy + lead * obs["opponent_velocity"][1]
    error = wrap(math.atan2(aim_y - y, aim_x - x) - yaw)
    speed = CHARGE_SPEED * max(0.0, 1.0 - abs(error) / 0.9)  # square up before charging

    # Being driven backward means we lost the exchange: reverse out of it in a curve.
    ground = obs["my_velocity"][0] * math.cos(yaw) + obs["my_velocity"][1] * math.sin(yaw)
    shoved = distance < 2.2 and ground < -0.8 and tick > max(memory["peel_until"], memory["escape_until"]) + 60
    memory["losing"] = memory["losing"] + 1 if shoved else 0
    if memory["losing"] > 15:
        memory["peel_until"] = tick + 90
        memory["peel"] = math.copysign(1.0, wrap(math.atan2(y, x) - yaw))  # swing the tail inward
    if tick < memory["peel_until"]:
        speed, error = -6.0, 0.5 * memory["peel"]

    # Inactivity: break a stalemate toward whichever end has room.
    if tick >= memory["escape_until"] and stalled():
        memory["escape_sign"] = -1.0 if room(x, y, yaw + math.pi) > 1.2 else 1.0
        memory["escape_until"] = tick + 80
    if tick < memory["escape_until"]:
        speed = 3.0 * memory["escape_sign"]

    # The opponent is going over: pull the ramp out from under it.
    if obs["opponent_edge_distance"] < 0 and obs["opponent_velocity"][2] < -1.2 and distance < 2.2:
        speed = -2.5

    # Too near the rim: drive for the centre with whichever end points that way.
    inward = wrap(math.atan2(-y, -x) - yaw)
    if obs["my_edge_distance"] < 0.75:
        forward = abs(inward) < math.pi / 2
        error = inward if forward else wrap(inward + math.pi)
        speed = 3.0 * math.cos(inward)

    # Never go faster than we can stop in the room that is left.
    ahead = math.sqrt(2 * BRAKING * room(x, y, yaw))
    behind = math.sqrt(2 * BRAKING * room(x, y, yaw + math.pi))
    return drive(obs, clamp(speed, -behind, ahead), error)
