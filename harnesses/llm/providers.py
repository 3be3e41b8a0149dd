"""The providers that a model file may name, and the address that its calls go to."""

import ipaddress
import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from engine.errors import InputError


@dataclass(frozen=True)
class Provider:
    variable: str  # the environment variable that holds its key
    base: str  # its API's address


# LiteLLM's other providers sign in with whatever cloud credentials they find, which a stranger's file must not set off.
PROVIDERS = {
    "anthropic": Provider("ANTHROPIC_API_KEY", "https://api.anthropic.com"),
    "openai": Provider("OPENAI_API_KEY", "https://api.openai.com/v1"),
    "gemini": Provider("GEMINI_API_KEY", "https://generativelanguage.googleapis.com/v1beta"),
    "xai": Provider("XAI_API_KEY", "https://api.x.ai/v1"),
    "together_ai": Provider("TOGETHER_API_KEY", "https://api.together.xyz/v1"),
    "deepseek": Provider("DEEPSEEK_API_KEY", "https://api.deepseek.com"),
    "openrouter": Provider("OPENROUTER_API_KEY", "https://openrouter.ai/api/v1"),
}
_OTHER_HOSTS = {"api.together.ai": "together_ai"}
# So narrow that every URL parser finds the same host in it, and no password or query can hide a key.
_ADDRESS = re.compile(r"https?://([a-z0-9_.-]+|\[[0-9a-f:]+\])(:\d{1,5})?(/[a-z0-9_.~/-]*)?", re.I | re.ASCII)


@dataclass(frozen=True)
class Endpoint:
    base: str

    @classmethod
    def parse(cls, address: object) -> "Endpoint":
        if not isinstance(address, str) or not _is_address(address):
            raise InputError("api_base must be an address such as http://localhost:8080/v1, with no password or query.")
        return cls(address.rstrip("/").removesuffix("/chat/completions"))

    @property
    def host(self) -> str:
        """The host's name, with its port if the address has one."""
        return urlsplit(self.base).netloc.lower()

    @property
    def local(self) -> bool:
        name = urlsplit(self.base).hostname or ""
        try:
            return ipaddress.ip_address(name).is_loopback
        except ValueError:
            return name == "localhost"

    @property
    def owner(self) -> str | None:
        """The provider whose own server this is."""
        hosts = {Endpoint(provider.base).host: name for name, provider in PROVIDERS.items()} | _OTHER_HOSTS
        return hosts.get(self.host) if urlsplit(self.base).scheme == "https" else None


def _is_address(text: str) -> bool:
    try:
        return bool(_ADDRESS.fullmatch(text)) and urlsplit(text).port != 0
    except ValueError:  # a port or an IPv6 address that cannot be one
        return False
