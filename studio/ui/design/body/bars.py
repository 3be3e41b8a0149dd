"""The buttons that float over the picture, and the banner that offers to update the controller."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QToolButton, QWidget

from studio.bots.body.view_model import BodyViewModel
from studio.ui.widgets.basic import STRETCH, action, column, label, panel, push_button, row, tool_button


def button_row(commands: Sequence[QAction | None]) -> QWidget:
    """A row of buttons, in which None is a gap. A command that has a menu opens it."""
    buttons = row(margins=(3, 3, 3, 3), spacing=1)
    for command in commands:
        if command:
            buttons.addWidget(button := tool_button(command))
            button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        else:
            buttons.addSpacing(8)
    return panel(buttons)


def float_over(picture: QWidget, bar: QWidget) -> None:
    bar.setProperty("role", "card")
    bar.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
    picture.setLayout(column(STRETCH, row(bar, STRETCH), margins=(8, 8, 8, 8)))


class ControllerBanner(QWidget):
    def __init__(self, model: BodyViewModel, show_controller: Callable[[], None]) -> None:
        super().__init__()
        self._model, self.message = model, label(wrap=True, shrink=True)
        self.update_controller = push_button("Update controller", model.apply_update, "primary")
        self.open_controller = push_button("Open controller", show_controller)
        dismiss = tool_button(action(self, "Dismiss", model.dismiss_update, glyph="close"))
        buttons = self.update_controller, self.open_controller, dismiss
        banner = panel(row(self.message, *buttons, margins=(10, 4, 4, 4), grow=self.message), "banner")
        self.setLayout(column(banner, margins=(6, 4, 6, 4)))
        self.hide()
        model.update_changed.connect(self._show_update)

    def _show_update(self) -> None:
        if update := self._model.update:
            self.message.setText(update.message)
            self.update_controller.setVisible(update.controller is not None)
            self.open_controller.setVisible(update.controller is None)
        self.setVisible(update is not None)
