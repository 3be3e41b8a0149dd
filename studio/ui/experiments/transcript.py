"""A call's prompt, its reply, and what its tools gave back."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from studio.experiments.view_models.experiments import ExperimentsViewModel
from studio.ui.widgets.basic import column, label, push_button, row
from studio.ui.widgets.plain_text import PlainText
from studio.ui.widgets.tabs import Tab

_TITLES = {"prompt": "Prompt", "reply": "Reply", "tool_results": "Tools"}
_ABSENT = {"prompt": "No call was made.", "reply": "There is no reply yet.", "tool_results": "No tool has run."}


class TranscriptView(QWidget):
    """Shows one `part` of the chosen run's `call`, which is a field of Exchange, above a summary of its requests."""

    def __init__(self, view_model: ExperimentsViewModel[Any], call: Callable[[], int], part: str) -> None:
        super().__init__()
        self._view_model, self._call, self._part = view_model, call, part
        self.text, self.requests = PlainText(_TITLES[part]), label(role="muted", wrap=True)
        foot = row(self.requests, push_button("Copy", self.text.copy_all), margins=(4, 0, 0, 0), grow=self.requests)
        self.setLayout(column(self.text, foot, margins=(8, 4, 8, 2), spacing=6))

    def refresh(self) -> None:
        if run := self._view_model.run:
            self._view_model.exchange.follow(run=run.id, call=self._call())
        exchange = self._view_model.exchange.value
        self.text.show_text(getattr(exchange, self._part, ""), _ABSENT[self._part] if exchange else "Reading…")
        self.requests.setText(exchange.requests if exchange else "")


def transcript_tabs(view_model: ExperimentsViewModel[Any], call: Callable[[], int]) -> dict[str, Tab[TranscriptView]]:
    """A tab for each part of a call, by title."""
    view = partial(TranscriptView, view_model, call)
    return {title: Tab(partial(view, part), TranscriptView.refresh) for part, title in _TITLES.items()}
