"""Basic widgets and layouts. Make labels and tooltips here, so that users' text is never read as markup."""

import html
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from PySide6.QtCore import QByteArray, QEvent, QObject, QRect, QSettings, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QKeySequence, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSpinBox,
    QSplitter,
    QStackedWidget,
    QStyledItemDelegate,
    QTabBar,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from studio.ui import theme

_SCROLL_BAR_ROOM = 14
_NARROWEST_CHOICE = 100

STRETCH = None
Item = QWidget | QLayout | None
Grow = Item | tuple[int, ...]  # the item that takes the spare room, or each item's share of it
Margins = tuple[int, int, int, int]


class Themed:
    """A mixin that gives a widget the signal `restyled`, which comes when the theme changes. List it first."""

    restyled: Any = Signal()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)  # type: ignore[misc]
        if event.type() == QEvent.Type.StyleChange:
            self.restyled.emit()


def label(text: str = "", role: str = "", *, wrap: bool = False, shrink: bool = False) -> QLabel:
    """A plain-text label. `role` picks a look from style.qss. With `shrink`, its text never widens the layout."""
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("role", role)
    if shrink:
        made.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return made


def set_coloured_text(target: QLabel, text: str, colour: str) -> None:
    """`colour` is a field of theme.Colours."""
    target.setText(text)
    target.setStyleSheet(f"color: {getattr(theme.colours(), colour)}")


def empty_state(text: str = "") -> QLabel:
    made = label(text, "muted", wrap=True)
    made.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return made


def draw_placeholder(painter: QPainter, text: str) -> None:
    """Paints a muted sentence in the middle of a view that has nothing else to show."""
    painter.setPen(theme.colours().muted)
    flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
    painter.drawText(painter.window().adjusted(24, 0, -24, 0), flags, text)


def tooltip(text: str) -> str:
    """Escapes text for a tooltip, which Qt might otherwise read as markup."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>"


def action(
    owner: QWidget, text: str, run: Callable[[], object], keys: str | QKeySequence.StandardKey = "", glyph: str = ""
) -> QAction:
    """A command for menus and buttons. Its shortcut works while `owner` is visible."""
    made = QAction(text, owner)
    made.setShortcut(QKeySequence(keys))
    shortcut = made.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    made.setToolTip(f"{made.iconText()} ({shortcut})" if shortcut else made.iconText())
    made.triggered.connect(lambda: run())
    if glyph:
        theme.set_icon(made, glyph)
    owner.addAction(made)
    return made


def fill_menu(menu: QMenu, entries: Iterable[QAction | None]) -> QMenu:
    """Adds commands to a menu, and returns it. None is a separator."""
    for entry in entries:
        menu.addAction(entry or menu.addSeparator())
    return menu


def submenu(owner: QWidget, title: str, glyph: str, entries: Iterable[QAction | None]) -> QAction:
    """A command that opens a menu of others. None is a separator."""
    opener = action(owner, title, lambda: None, glyph=glyph)
    opener.setMenu(fill_menu(QMenu(owner), entries))
    owner.removeAction(opener)  # Or keys that are meant for one widget would work throughout the owner.
    return opener


def checkable(command: QAction) -> QAction:
    command.setCheckable(True)
    command.setIconVisibleInMenu(False)  # It would take the place of the tick.
    return command


def tool_button(command: QAction) -> QToolButton:
    button = QToolButton()
    button.setIconSize(QSize(18, 18))
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    button.setDefaultAction(command)
    return button


def push_button(text: str, run: Callable[[], object], role: str = "", tip: str = "") -> QPushButton:
    button = QPushButton(text)
    button.setToolTip(tip)
    button.setProperty("role", role)
    button.clicked.connect(lambda: run())
    return button


def menu_button(text: str, entries: Iterable[QAction | None] = ()) -> QPushButton:
    button = QPushButton(text)
    button.setMenu(fill_menu(QMenu(button), entries))
    return button


def timer(owner: QObject, milliseconds: int, run: Callable[[], object], *, repeat: bool = False) -> QTimer:
    """A timer that is not yet started."""
    made = QTimer(owner, singleShot=not repeat, interval=milliseconds)
    made.timeout.connect(run)
    return made


def row(*items: Item, margins: Margins = (0, 0, 0, 0), spacing: int = 6, grow: Grow = None) -> QBoxLayout:
    """Lays items out from left to right."""
    return _fill(QHBoxLayout(), items, margins, spacing, grow)


def column(*items: Item, margins: Margins = (0, 0, 0, 0), spacing: int = 0, grow: Grow = None) -> QBoxLayout:
    return _fill(QVBoxLayout(), items, margins, spacing, grow)


def form(*rows: tuple[str, QWidget | QLayout]) -> QFormLayout:
    """Lays controls out beside their captions, which also name them for a screen reader."""
    made, heading = QFormLayout(verticalSpacing=7, horizontalSpacing=12), ""
    for title, control in rows:
        heading = title or heading  # A row without a caption continues the one above.
        if isinstance(control, QWidget) and not (control.accessibleName() or isinstance(control, QAbstractButton)):
            suffix = control.suffix() if isinstance(control, QSpinBox | QDoubleSpinBox) else ""
            control.setAccessibleName(f"{heading}:{suffix}" if suffix and not title else heading)
        made.addRow(caption := label(title, "muted"), control)
        if not isinstance(control, QCheckBox):  # Fields are taller than their text, and the caption must line up.
            caption.setMinimumHeight(min(30, control.sizeHint().height()))
    return made


def panel(layout: QLayout, role: str = "") -> QWidget:
    """A widget that only holds a layout. `role` picks a look from style.qss."""
    made = QWidget()
    made.setProperty("role", role)
    made.setLayout(layout)
    return made


class _FullWidthScrollArea(QScrollArea):
    """A scroll area that is never narrower than its content."""

    def minimumSizeHint(self) -> QSize:
        content = self.widget()
        width = content.minimumSizeHint().width() if content else 0
        return QSize(width + _SCROLL_BAR_ROOM, super().minimumSizeHint().height())


def scrolling(layout: QLayout) -> QScrollArea:
    """A widget that holds a layout at its full width, and scrolls it where the screen is too low for it."""
    made = _FullWidthScrollArea(widgetResizable=True)
    made.setFrameShape(QFrame.Shape.NoFrame)
    made.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # It follows the focus of the controls in it.
    made.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    made.setWidget(content := panel(layout))
    for widget in (content, made.viewport()):
        widget.setAutoFillBackground(False)
    return made


def card(content: QWidget) -> QWidget:
    return panel(column(content, margins=(6, 4, 6, 6)), "card")


def splitter(settings: QSettings, name: str, orientation: Qt.Orientation, parts: dict[QWidget, int]) -> QSplitter:
    """A splitter of `parts`, which map to their first sizes. Those last saved under its name take their place."""
    made = QSplitter(orientation, handleWidth=8, childrenCollapsible=False)
    made.setObjectName(name)
    for part in parts:
        made.addWidget(part)
    made.setSizes(list(parts.values()))
    if isinstance(state := settings.value(f"splitters/{name}"), QByteArray):
        made.restoreState(state)
    return made


def save_splitters(settings: QSettings, root: QWidget) -> None:
    for each in root.findChildren(QSplitter):
        settings.setValue(f"splitters/{each.objectName()}", each.saveState())


class Choice(QComboBox):
    """A combo box whose arrow follows the theme. It is `width` wide, or narrower where room is short."""

    def __init__(self, purpose: str, width: int, options: Iterable[str] = ()) -> None:
        super().__init__(maxVisibleItems=20)
        self.addItems(list(options))
        self.setItemDelegate(QStyledItemDelegate(self))  # The usual one ignores the style sheet.
        self.setAccessibleName(purpose)
        self.setToolTip(purpose)
        self._width = width
        # Its width is given, so Qt need not measure every title.
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setIconSize(QSize(14, 14))  # no taller than the text
        self.setMinimumWidth(min(width, _NARROWEST_CHOICE))
        self.setMaximumWidth(width)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def sizeHint(self) -> QSize:
        return QSize(self._width, super().sizeHint().height())

    def showPopup(self) -> None:
        """Opens a list that is wide enough for its titles, which may differ only at their ends."""
        view = self.view()
        wanted = view.sizeHintForColumn(0) + view.verticalScrollBar().sizeHint().width() + 2 * view.frameWidth()
        view.setMinimumWidth(min(wanted, self.window().width()))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Ignores the wheel, so that scrolling past it does not change the choice."""
        event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            theme.icon("chevron-down").paint(painter, QRect(self.width() - 22, 0, 16, self.height()))


def offer_choices(choice: Choice, titles: Mapping[Any, str]) -> None:
    """Fills a combo box with titles by value. The chosen value stays chosen for as long as it is on offer."""
    if dict(titles) != {choice.itemData(index): choice.itemText(index) for index in range(choice.count())}:
        chosen = choice.currentData()
        choice.clear()
        for value, title in titles.items():
            choice.addItem(title, value)
        if chosen is not None and chosen in titles:
            choice.setCurrentIndex(list(titles).index(chosen))


class Card(QFrame):
    """A rounded panel of tabs. `corner` takes widgets for the right of the tab bar."""

    wanted = Signal()  # The user has asked for something in it, so a dock that holds it should open.

    def __init__(self, pages: dict[str, QWidget]) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.tabs, self.stack = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False), QStackedWidget()
        self.tabs.currentChanged.connect(self.stack.setCurrentIndex)
        self.corner = row(self.tabs, STRETCH, margins=(6, 0, 10, 0))
        self.header = panel(self.corner)
        self.body = column(self.header, self.stack, margins=(0, 0, 0, 4))
        self.setLayout(self.body)
        for title, page in pages.items():  # Last, since Qt restyles all that is in a widget when its parent changes.
            self.add_page(title, page)

    def add_page(self, title: str, page: QWidget) -> None:
        self.stack.addWidget(page)
        self.tabs.addTab(title)
        self.tabs.setAccessibleName(f"Tabs: {', '.join(map(self.tabs.tabText, range(self.tabs.count())))}")

    def allow_short_titles(self) -> None:
        """Lets the tabs' titles be cut short, rather than make the card wider than a small screen."""
        self.tabs.setElideMode(Qt.TextElideMode.ElideRight)

    def add_banner(self, banner: QWidget) -> None:
        """Adds a widget between the tabs and their pages."""
        self.body.insertWidget(self.body.indexOf(self.stack), banner)

    def show_page(self, page: QWidget) -> None:
        self.raise_page(page)
        self.wanted.emit()

    def raise_page(self, page: QWidget) -> None:
        """Chooses a tab that the user did not ask for, so a closed dock stays closed."""
        self.tabs.setCurrentIndex(self.stack.indexOf(page))

    def set_title(self, page: QWidget, title: str) -> None:
        self.tabs.setTabText(self.stack.indexOf(page), title)


def _fill(layout: QBoxLayout, items: tuple[Item, ...], margins: Margins, spacing: int, grow: Grow) -> QBoxLayout:
    layout.setContentsMargins(*margins)
    layout.setSpacing(spacing)
    for item in items:
        if isinstance(item, QWidget):
            layout.addWidget(item, stretch=int(item is grow))
        elif isinstance(item, QLayout):
            layout.addLayout(item, stretch=int(item is grow))
        else:
            layout.addStretch(1)
    for index, share in enumerate(grow if isinstance(grow, tuple) else ()):
        layout.setStretch(index, share)
    return layout
