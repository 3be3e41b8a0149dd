"""Hiding API keys in text that is about to be shown, stored or logged."""

import os
import re

HIDDEN = "[key hidden]"
MIN_SECRET_LENGTH = 8  # Hiding a shorter one would mangle ordinary words.

_SECRET_VARIABLE = re.compile(r"KEY|TOKEN|SECRET|PASSWORD", re.IGNORECASE)
# What people give a server that takes any key. These are no secret, and a model may well write them by itself.
_STAND_INS = {"anything", "optional", "password", "placeholder", "required", "whatever", "12345678", "123456789"}
_keys_seen: set[str] = set()


def remember_key(key: str | None) -> str | None:
    """Has `hide_keys` hide this key from now on, and returns it."""
    if key:
        _keys_seen.add(key)
    return key


def hide_keys(text: str) -> str:
    """Hides every key that this process has read, and the values of environment variables that look like keys."""
    keys = _keys_seen | {os.getenv(name, "").strip() for name in os.environ if _SECRET_VARIABLE.search(name)}
    for key in sorted(keys, key=len, reverse=True):
        if len(key) >= MIN_SECRET_LENGTH:
            text = text.replace(key, HIDDEN)
    return text


def secret_in_replies(key: str | None) -> str | None:
    """The key to hide in a reply. None for a stand-in, such as "placeholder"."""
    return None if not key or len(key) < MIN_SECRET_LENGTH or key.lower() in _STAND_INS else key


class Redactor:
    """Hides a key in text, also when a stream splits it between pieces."""

    def __init__(self, key: str | None) -> None:
        self._key = key if key and len(key) >= MIN_SECRET_LENGTH else ""
        self._held = ""

    def hide(self, text: str) -> str:
        return text.replace(self._key, HIDDEN) if self._key else text

    def feed(self, piece: str) -> str:
        """Takes a piece and returns the text that is safe to show. An end that may begin the key is held back."""
        text = self.hide(self._held + piece)
        starts = range(max(0, len(text) - len(self._key)), len(text))
        cut = next((start for start in starts if self._key.startswith(text[start:])), len(text))
        self._held = text[cut:]
        return text[:cut]

    def rest(self) -> str:
        return self._held
