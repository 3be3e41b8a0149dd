"""The bot that a new design starts from."""

from importlib.resources import files
from xml.sax.saxutils import quoteattr

from engine.bot import CONTROLLER_FILE, ROBOT_FILE, Bot


def template_bot(name: str) -> Bot:
    folder = files("resources") / "template"
    xml, controller = ((folder / file).read_text("utf-8") for file in (ROBOT_FILE, CONTROLLER_FILE))
    return Bot(name, xml.replace('"template"', quoteattr(name), 1), controller)
