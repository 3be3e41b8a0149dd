"""OpenSpiel's Kuhn poker, as a session of many hands, since one hand is nearly all luck."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pyspiel

from engine.tasks.environment import Action, Choices, Environment, Observations, Picture, random_stream
from engine.tasks.environments.canvas import BACKGROUND, FAINT, OPPONENT, PANEL, POLICY, TEXT, Canvas
from engine.tasks.opponents import poker
from engine.tasks.task import Episode, Task

_CARDS = "JQK"
_FOLD = [poker.BET, poker.PASS]


class PokerEnvironment(Environment):
    steps_a_second = 1.0

    def __init__(self, task: Task) -> None:
        self._game = pyspiel.load_game(task.environment)
        self._hands: int = task.options["hands"]

    def reset(self, episode: Episode) -> Observations:
        self._side, self._opponent = episode.side, episode.opponent
        self._deck, self._random = random_stream("deck", episode.seed), random_stream("opponent", episode.seed)
        self._played = self._chips = 0
        self._last_hand: dict[str, Any] | None = None
        self._deal()
        return self._observe()

    def legal(self, seat: int) -> Choices:
        return Choices((poker.PASS, poker.BET))

    def step(self, actions: Mapping[int, Action]) -> tuple[Observations, float]:
        self._state.apply_action(actions[0])
        self._reply()
        if not self._state.is_terminal():
            return self._observe(), 0.0
        won, moves = int(self._state.returns()[self._side]), self._moves()
        shown = None if moves[-2:] == _FOLD else self._cards[1 - self._side]
        self._last_hand = {"card": self._cards[self._side], "moves": moves, "opponent_card": shown, "chips": won}
        self._played += 1
        self._chips += won
        if self._played == self._hands:
            return {}, won / self._hands
        self._deal()
        return self._observe(), won / self._hands

    def picture(self) -> Picture:
        canvas = Canvas(8, 5.4, 70)
        hand = f"Hand {min(self._played + 1, self._hands)} of {self._hands}"
        canvas.header(f"Policy {self._chips:+}", hand, f"{self._opponent.capitalize()} {-self._chips:+}")
        canvas.box(0.2, 0.1, 7.6, 4.5, PANEL, 1)
        moves = self._moves()
        for x, player, colour in ((2.3, self._side, POLICY), (5.7, 1 - self._side, OPPONENT)):
            canvas.box(x - 0.8, 0.6, 1.6, 2.3, TEXT, 0.15)
            canvas.text(x, 1.75, _CARDS[self._cards[player]], 1.3, BACKGROUND)
            for chip in range(2 if poker.BET in moves[player::2] else 1):
                canvas.disc(x - 0.3 + 0.6 * chip, 3.4, 0.24, colour)
            canvas.text(x, 4.1, ", ".join(_move_names(moves)[player::2]), 0.3)
        if last := self._last_hand:
            canvas.text(4, 5, f"Last hand: {', '.join(_move_names(last['moves']))} ({last['chips']:+})", 0.25, FAINT)
        return canvas.picture()

    def _deal(self) -> None:
        self._state, self._cards = self._game.new_initial_state(), self._deck.sample(range(len(_CARDS)), 2)
        for card in self._cards:
            self._state.apply_action(card)
        self._reply()

    def _reply(self) -> None:
        if self._state.current_player() == 1 - self._side:
            card = self._cards[1 - self._side]
            self._state.apply_action(poker.choose(self._opponent, card, tuple(self._moves()), self._random))

    def _moves(self) -> list[int]:
        return list(self._state.history()[len(self._cards) :])

    def _observe(self) -> Observations:
        seen = {"card": self._cards[self._side], "player": self._side, "moves": self._moves(), "hand": self._played}
        return {0: seen | {"last_hand": self._last_hand, "action_mask": np.ones(2, np.int8)}}


def _move_names(moves: list[int]) -> list[str]:
    names = (("check", "bet"), ("fold", "call"))
    return [names[poker.BET in moves[:turn]][move] for turn, move in enumerate(moves)]
