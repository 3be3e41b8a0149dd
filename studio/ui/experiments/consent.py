"""The questions that the user must answer before a model is called."""

from collections.abc import Callable, Collection
from functools import partial

from PySide6.QtWidgets import QWidget

from harnesses.llm.files import Model
from studio.background.task import Task
from studio.experiments.common.key_consent import save_consent
from studio.experiments.common.plans import Plan
from studio.experiments.common.readiness import consents_needed
from studio.ui import dialogs
from studio.ui.pages.sandbox_consent import accepts_no_sandbox

_SEND_KEY = (
    "Send {} to {}?\n\nThat host is neither this key's provider nor this computer, and whoever runs it could use the "
    "key. If you agree, you are not asked about this key and host again."
)
_NO_SANDBOX = (
    "The controllers that the models write would run without the kernel sandbox, with full access to your files, "
    "keys and network."
)


def may_run_models_code(parent: QWidget, plan: Plan) -> bool:
    return plan.sandboxed or accepts_no_sandbox(parent, _NO_SANDBOX)


def with_consent(parent: QWidget, task: Task, models: Collection[Model], then: Callable[[], object]) -> None:
    """Calls `then` once each model's key may go where it would be sent, asking the user if need be."""

    def ask(questions: list[tuple[str, str]]) -> None:
        if all(dialogs.ask(parent, _SEND_KEY.format(*each), "Send it") for each in questions):
            task.run(partial(save_consent, *questions), lambda _: then())

    task.run(partial(consents_needed, models), ask)
