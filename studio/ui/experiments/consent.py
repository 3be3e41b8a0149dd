"""What the user must agree to before a model is called."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from engine.match.game import Settings
from harnesses.llm.files import Model
from studio.background.chores import Chores
from studio.experiments.connection_test import Question, allow, open_questions
from studio.ui import dialogs

_SEND_KEY = (
    "Send {} to {}?\n\nThat host is neither this key's provider nor this computer, and whoever runs it could use the "
    "key. If you agree, you are not asked about this key and host again."
)
_NO_SANDBOX = (
    "The controllers that the models write would run without the kernel sandbox, with full access to your files, "
    "keys and network."
)


def may_run_models_code(parent: QWidget, settings: Settings) -> bool:
    return settings.sandboxed or bool(dialogs.ask(parent, _NO_SANDBOX, "Run without a sandbox"))


def with_consent(
    parent: QWidget,
    chores: Chores,
    models: Sequence[Model],
    then: Callable[[], object],
    otherwise: Callable[[], object] = lambda: None,
) -> None:
    """Calls `then` once each model's key may go where it would be sent."""

    def fail(message: str) -> None:
        otherwise()
        dialogs.tell(parent, message)

    def ask(questions: list[Question]) -> None:
        if parent.isVisible() and all(dialogs.ask(parent, _SEND_KEY.format(*each), "Send it") for each in questions):
            chores.run(lambda _: allow(questions), lambda _: then(), fail)
        else:
            otherwise()

    chores.run_in_process(partial(open_questions, models), ask, fail)
