"""Completion and help in robot.xml. Positions count characters."""

import re

from studio.bots.assist import mjcf
from studio.bots.assist.partial_xml import Tag, own_names, tags
from studio.bots.assist.suggestions import Completions, Suggestion

_NEW_ATTRIBUTE = re.compile(r"\s(\w*)\Z")
_MAX_NAME_LENGTH = 200


def complete(text: str, position: int) -> Completions | None:
    typed = max(tags(text[:position]), key=lambda tag: tag.start, default=None)  # the last one
    if typed is None or typed.finished or typed.end < position:
        return None
    name_start = typed.start + 1 + typed.is_end
    if position == name_start + len(typed.name):
        return Completions(name_start, _tag_names(typed))
    if typed.is_end:
        return None
    for name, attribute in typed.attributes().items():
        if attribute.value_end == position:
            return Completions(attribute.value_start, _values(text, typed, name), r"""(?:[\w.-]*(?=["']))?""")
    if word := _NEW_ATTRIBUTE.search(typed.text[-_MAX_NAME_LENGTH:]):
        start = position - len(word[1])
        whole = next(tag for tag in tags(text) if tag.start == typed.start).attributes()
        used = {name for name, attribute in whole.items() if attribute.start != start}
        tail = "" if text.startswith("=", position) else '="|"'
        names = [name for name in mjcf.attributes(typed.parent, typed.name) if name not in used]
        return Completions(start, [Suggestion(name, "", mjcf.attribute_help(typed.name, name), tail) for name in names])
    return None


def describe(text: str, position: int) -> str:
    """Help on the character at `position`, or nothing."""
    tag = next((tag for tag in tags(text) if tag.start <= position < tag.end), None)
    if tag is None:
        return ""
    if position <= tag.start + tag.is_end + len(tag.name):
        return _titled(f"<{tag.name}>", mjcf.element_help(tag.name if tag.is_end else tag.parent, tag.name))
    for name, attribute in tag.attributes().items():
        if attribute.start <= position < attribute.end:
            lines = [_titled(name, mjcf.attribute_help(tag.name, name))]
            chosen = [each for each in _values(text, tag, name) if each.label == attribute.value.strip()]
            lines += [_titled(each.label, each.help or each.hint) for each in chosen]
            return "\n".join(filter(None, lines))
    return ""


def named_parts(kind: str, xml: str) -> list[Suggestion]:
    named = own_names(xml).get(kind, {})
    return [Suggestion(name, kind, about or f"A {kind} of this robot.") for name, about in named.items()]


def _titled(title: str, text: str) -> str:
    return f"{title}: {text}" if text else ""


def _tag_names(tag: Tag) -> list[Suggestion]:
    if tag.is_end:
        return [Suggestion(tag.parent, "", "Ends the element.", ">")] if tag.parent else []
    return [Suggestion(name, "", mjcf.element_help(tag.parent, name)) for name in mjcf.elements(tag.parent)]


def _values(text: str, tag: Tag, attribute: str) -> list[Suggestion]:
    if attribute == "material":
        about = mjcf.values(tag.name, attribute)
        return [Suggestion(name, facts, facts) for name, facts in about.items()]
    if (kind := mjcf.REFERENCES.get(attribute)) and tag.name != "default":
        return named_parts(kind, text)
    general = mjcf.attribute_help(tag.name, attribute)
    return [Suggestion(word, "", about or general) for word, about in mjcf.values(tag.name, attribute).items()]
