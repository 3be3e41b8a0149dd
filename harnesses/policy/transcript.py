"""The conversation as one prompt, which grows only at its end until older turns are summarised."""

from collections.abc import Sequence

from harnesses.agent.turns import cut_to_fit
from harnesses.llm.files import Model
from harnesses.llm.prices import CHARACTERS_A_TOKEN, context_size, output_cap
from harnesses.prompt_text import render

TURN_START = "\n\n## You replied\n"  # as policy_turn.md begins
MAX_TOKENS = 128_000  # of a prompt, however large the context, since every turn pays for all of it
_MIN_ROOM = 4000  # characters
_MAX_RESULT_CHARACTERS = 48_000


def prompt_characters(model: Model) -> int:
    """The longest prompt that leaves room for a reply."""
    context = context_size(model)
    tokens = max(context - output_cap(model, context // 2), context // 2)
    return min(tokens, MAX_TOKENS) * CHARACTERS_A_TOKEN


class Transcript:
    """The turns so far. A reply, its results and a summary each get up to 1/4 of the room, so a summary frees some."""

    def __init__(self, opening: str, characters: int) -> None:
        self._opening, self._room = opening, max(characters - len(opening), _MIN_ROOM)
        self._summary = ""
        self._turns: list[str] = []
        self._just_summarised = False

    @property
    def full(self) -> bool:
        return not self._just_summarised and len(self.prompt()) - len(self._opening) > self._room

    def prompt(self) -> str:
        return "".join([self._opening, self._summary, *self._turns])

    def add(self, reply: str, results: Sequence[str], status: str) -> None:
        shown = cut_to_fit(results, min(self._room // 4, _MAX_RESULT_CHARACTERS))
        (reply,) = cut_to_fit([reply.strip()], self._room // 4)
        self._turns.append(render("policy_turn.md", reply=reply, results=shown, status=status))
        self._just_summarised = False

    def can_shrink(self, refused: str) -> bool:
        return self._halved(refused) >= _MIN_ROOM

    def shrink(self, refused: str) -> None:
        """Halves the room, after a provider found this prompt too long."""
        self._room, self._just_summarised = self._halved(refused), False

    def summary_prompt(self) -> str:
        older = cut_to_fit([self._summary, *self._turns[: self._older()]], self._room)
        return "".join([self._opening, *older, render("policy_summary.md", characters=self._room // 5)])

    def summarise(self, summary: str, scores: Sequence[float | None]) -> None:
        """Replaces older turns with the answer to `summary_prompt`, and our `scores`, in case it omits them."""
        (summary,) = cut_to_fit([summary.strip()], self._room // 4)
        self._summary = render("policy_earlier.md", summary=summary, scores=scores)
        recent = self._turns[self._older() :]
        self._turns = [turn[-self._room * 3 // 5 :] for turn in recent]  # It ends in the state of the run.
        self._just_summarised = True

    def _halved(self, prompt: str) -> int:
        return min(self._room, len(prompt) - len(self._opening)) // 2

    def _older(self) -> int:
        """How many turns a summary replaces. The last always stays."""
        count = max(len(self._turns) - 1, 0)
        while count and sum(map(len, self._turns[count - 1 :])) <= self._room // 4:
            count -= 1
        return count
