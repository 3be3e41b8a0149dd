"""A `Run` that keeps everything in memory, answers from a script, and plays with the real engine."""

import json
import pickle
import threading
from functools import cache

from engine.match.game import Settings, play
from engine.verify import verify_bot
from harnesses.design.contract import Options
from harnesses.llm.conversation import Reply

# Shared by all tests, so that a bot is checked and a game is played only once.
_verify, _play = cache(verify_bot), cache(play)
_ENGINE = threading.Lock()


class MemoryRun:
    """Each of `replies` is a text, a Reply, an exception to raise, or a function from the prompt to one of those.

    Keywords are the Options. By default there is a call for each reply, and games other than qualification are short.
    """

    def __init__(self, replies=(), folder=None, **options):
        self.script = list(replies)
        self.options = Options(**{"calls": len(self.script), "max_t": 30} | options)
        self.settings, self.folder = Settings(), folder
        self.prompts, self.replies, self.stored, self.revisions = {}, {}, {}, {}
        self.games, self.activities = [], []

    def ask(self, call, prompt):
        if call not in self.replies:
            self.prompts[call] = prompt
            answer = self.script[call - 1]
            answer = answer(prompt) if callable(answer) else answer
            if isinstance(answer, BaseException):
                raise answer
            self.replies[call] = Reply(answer, "complete") if isinstance(answer, str) else answer
        return self.replies[call]

    def once(self, call, key, produce):
        if (call, key) not in self.stored:
            self.stored[call, key] = json.dumps(produce())
        return json.loads(self.stored[call, key])

    def verify(self, bot):
        with _ENGINE:
            return _verify(bot, self.settings)

    def results(self, games):
        self.games += games
        return [self.played(game).result for game in games]

    def played(self, game):
        with _ENGINE:
            return _play(game)

    def compute(self, job):
        with _ENGINE:
            return pickle.loads(pickle.dumps(job))()

    def keep(self, revision):
        self.revisions[revision.number] = revision

    def tell(self, activity):
        self.activities.append(activity)

    def cancelled(self):
        return False
