"""Works out where the ball will arrive, and waits for it there."""

BALL_X, BALL_Y, PADDLE_Y = 49, 54, 60  # places in the console's memory
STAY, UP, DOWN = 0, 2, 3
TOP, BOTTOM, PADDLE_X = 44, 207, 188  # where the ball turns back
MIDDLE = 5  # from the paddle's y to where it should meet the ball
NEAR_ENOUGH = 6
COASTING = 0.3  # the share of its last move that the paddle is expected to repeat


def arrival(x, y, dx, dy):
    """The ball's y at the paddle, after any bounces."""
    height = BOTTOM - TOP
    unfolded = y + dy * max(0, PADDLE_X - x) / dx - TOP
    return BOTTOM - abs(unfolded % (2 * height) - height)


def make_policy(seat):
    before = (0, 0, 0)

    def act(obs):
        nonlocal before
        now = x, y, paddle = int(obs[BALL_X]), int(obs[BALL_Y]), int(obs[PADDLE_Y])
        dx, dy, moved = (new - old for new, old in zip(now, before, strict=True))
        before = now
        target = arrival(x, y, dx, dy) if y and dx > 0 else (TOP + BOTTOM) / 2
        gap = target - (paddle + MIDDLE + COASTING * moved)
        if abs(gap) <= NEAR_ENOUGH:
            return STAY
        return DOWN if gap > 0 else UP

    return act
