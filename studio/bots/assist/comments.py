"""Turns whole lines into comments, and back."""

import re

_XML_COMMENT = re.compile(r"(\s*)<!-- ?((?:(?!-->).)*?) ?-->(\s*)", re.DOTALL)
_PYTHON_COMMENT = re.compile(r"^([ \t]*)# ?", re.MULTILINE)


def toggle_python(text: str) -> str:
    lines = text.split("\n")
    if text.strip() and all(line.lstrip().startswith("#") for line in lines if line.strip()):
        return _PYTHON_COMMENT.sub(r"\1", text)
    depth = _least_margin(lines)
    return "\n".join(f"{line[:depth]}# {line[depth:]}" if line.strip() or len(lines) == 1 else line for line in lines)


def toggle_xml(text: str) -> str:
    """Comments or uncomments lines of XML. A comment may not hold "--", so that is written "-~-" inside one."""
    lines = text.split("\n")
    if text.strip() and all(_XML_COMMENT.fullmatch(line) for line in lines if line.strip()):
        return "\n".join(map(_uncommented, lines))
    if _XML_COMMENT.fullmatch(text):
        return _uncommented(text)
    depth, lines = _least_margin(lines), re.sub("-(~*)(?=-)", r"-~\1", text).split("\n")
    return "\n".join(f"{line[:depth]}<!-- {line[depth:]} -->" if line.strip() else line for line in lines)


def _uncommented(text: str) -> str:
    comment = _XML_COMMENT.fullmatch(text)
    return re.sub("-~(~*)(?=-)", r"-\1", "".join(comment.groups())) if comment else text


def _least_margin(lines: list[str]) -> int:
    return min((len(line) - len(line.lstrip()) for line in lines if line.strip()), default=len(lines[0]))
