"""A pogo stick: the knee stays straight, the hip balances the torso, and the ankle is the spring.

The gains come from a search on the practice seeds.
"""

STANDING_HEIGHT = 1.25


def make_policy(seat):
    def act(obs):
        height, pitch, hip, knee, ankle, speed, climb, pitch_rate, hip_rate, knee_rate, ankle_rate = obs.tolist()

        balance = -6.09 * pitch - 0.237 * pitch_rate
        hip_spring = 0.35 - 0.76 * hip - 0.242 * hip_rate
        knee_spring = 0.3 - 2.0 * knee - 0.1 * knee_rate
        ankle_spring = 1.37 - 1.7 * ankle - 0.098 * ankle_rate
        # Toes go up in flight, and push down when the body is low or the leg trails behind it.
        bounce = 5.46 * (height - STANDING_HEIGHT) - 0.74 * climb + 2.52 * (hip - pitch)

        return [hip_spring + balance - 0.381 * speed, knee_spring, ankle_spring + bounce - 0.492 * speed]

    return act
