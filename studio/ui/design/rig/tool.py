"""The Rig tab. It is built when it is first shown."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from studio.bots.editing.preview import Preview
from studio.ui.design.tool import Tool
from studio.ui.widgets.basic import action, column

if TYPE_CHECKING:
    from studio.ui.design.page import DesignPage
    from studio.ui.design.rig.view import RigView


class RigTool(Tool):
    def __init__(self, page: "DesignPage") -> None:
        super().__init__(page)
        self.view: RigView | None = None
        self._tab, self._layout = QWidget(), column()
        self._tab.setLayout(self._layout)
        self._preview: Preview | None = None
        self.open = action(page, "Test r&ig", partial(page.views.show_page, self._tab), "Ctrl+5")
        page.views.add_page("Rig", self._tab)
        page.views.stack.currentChanged.connect(self._tab_changed)
        page.previewer.ready.connect(self._previewed)
        page.workspace.switched.connect(lambda _document: self._previewed(None))

    def menus(self) -> Mapping[str, Sequence[QAction | None]]:
        return {"&Game": [self.open]}

    def shut_down(self) -> None:
        if self.view:
            self.view.shut_down()

    def _previewed(self, preview: Preview | None) -> None:
        self._preview = preview
        if self.view:
            self.view.set_preview(preview)

    def _tab_changed(self) -> None:
        if self.page.views.stack.currentWidget() is self._tab:
            if not self.view:
                from studio.ui.design.rig.view import RigView

                self.view = RigView(self.page.services)
                self.view.set_preview(self._preview)
                self._layout.addWidget(self.view)
            self.view.setFocus()
