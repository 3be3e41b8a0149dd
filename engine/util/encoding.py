"""Decodes source files, honouring the encoding that they declare."""

import io
import json
import re

# Group 1 is the encoding's name: in an XML declaration, or in a Python coding comment on one of the first two lines.
_DECLARED = re.compile(
    r"""\A\ufeff?(?:\s*<\?xml[^>]*?encoding\s*=\s*["']|(?:[ \t]*(?:#.*)?\r?\n)??[ \t]*#.*?coding[:=][ \t]*)([-\w.]+)"""
)
_HEAD = 1000


def decode(data: bytes) -> str:
    """Decode a file to text with LF line ends. Raises UnicodeError, or LookupError for an unknown encoding."""
    encoding: str = json.detect_encoding(data)  # Reads byte order marks; nothing in it is particular to JSON.
    declared = _DECLARED.match(data[:_HEAD].decode("latin-1"))
    # A declaration that can be read byte by byte is not in UTF-16, whatever it claims.
    if encoding == "utf-8" and declared and not declared[1].lower().startswith("utf"):
        encoding = declared[1]
    return io.TextIOWrapper(io.BytesIO(data), encoding).read()


def declare_utf8(text: str) -> str:
    """The text with LF line ends and no claim to be in another encoding."""
    text = io.StringIO(text.removeprefix("\ufeff"), newline=None).read()
    declared = _DECLARED.match(text[:_HEAD])
    if not declared or declared[1].lower() == "utf-8":
        return text
    return f"{text[: declared.start(1)]}utf-8{text[declared.end(1) :]}"
