from engine.match.game import BLOCK, Game, play
from tests.support.bots import rover

DRAWS = """import random
random.seed((1, -2))
print(random.sample({1, 2, 3, 4}, 2), random.randint(0.0, 50.0), random.randrange(9), random.Random((3,)).random())
"""


def test_random_takes_what_python_3_10_took_and_draws_what_it_drew():
    output = play(Game(rover(top=DRAWS), BLOCK, max_t=1)).recording.output
    assert output[-1].text.splitlines()[-1] == "[2, 4] 20 7 0.9393666315176729"
