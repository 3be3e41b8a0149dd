"""Whether models can be reached: their keys, the user's leave to send them, and a trial call."""

from collections.abc import Iterable
from contextlib import suppress

from harnesses.llm.client import test_connection
from harnesses.llm.errors import BadKey
from harnesses.llm.files import Model
from harnesses.llm.keys import key_for
from studio.experiments.key_consent import Consent

Question = tuple[str, str]  # a key's name, and the host that it would go to


def open_questions(models: Iterable[Model]) -> list[Question]:
    """Those that the user has not yet answered with a yes."""
    questions: list[Question] = []

    def note(key_name: str, host: str) -> bool:
        questions.append((key_name, host))
        return False

    consent = Consent(note)
    for model in models:
        with suppress(BadKey):  # A missing key goes nowhere, and the call that needs it says so.
            key_for(model, consent)
    return questions


def allow(questions: Iterable[Question]) -> None:
    for question in questions:
        Consent(lambda *_: True)(*question)


def try_model(model: Model) -> str:
    attempt = test_connection(model, Consent(lambda *_: False))
    cost = "cost unknown" if attempt.cost_usd is None else f"${attempt.cost_usd:.4f}"
    return f"{model.endpoint.host} answered in {attempt.seconds:.1f} s: {attempt.usage.total:,} tokens, {cost}."
