"""Fields for a number, with its unit after it."""

from PySide6.QtWidgets import QAbstractSpinBox, QDoubleSpinBox, QSpinBox


class _Decimal(QDoubleSpinBox):
    def textFromValue(self, value: float) -> str:
        return self.locale().toString(value, "g", 8).replace(self.locale().groupSeparator(), "")


def whole_box(value: int, least: int, most: int, suffix: str) -> QSpinBox:
    box = QSpinBox(minimum=least, maximum=most, suffix=suffix)
    box.setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)
    box.setValue(value)
    return box


def decimal_box(value: float, most: float, suffix: str) -> QDoubleSpinBox:
    box = _Decimal(minimum=0.01, maximum=most, suffix=suffix)
    box.setButtonSymbols(QAbstractSpinBox.ButtonSymbols.NoButtons)
    box.setValue(value)
    return box
