"""Makes text from files, models and guests safe to show and to store."""

import re

# Whatever could steer a terminal or reorder a line, and half a surrogate pair. Tabs and line feeds are harmless.
UNSAFE = re.compile(r"\x1b\[[0-9;]{0,30}m|[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def storable(text: str) -> str:
    """The text without halves of surrogate pairs, which JSON and file names can hold and UTF-8 cannot.

    A text that ends in a NUL character gets a line end, since the store takes trailing NULs for damage.
    """
    return text.encode(errors="replace").decode() + ("\n" if text.endswith("\0") else "")
