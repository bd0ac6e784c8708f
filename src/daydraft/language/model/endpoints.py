"""Where a model is, and where its key comes from."""

from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from pydantic import BaseModel, Field

from daydraft.config import ModelConfig
from daydraft.domain.text.hosts import is_loopback
from daydraft.domain.text.messages import load_toml
from daydraft.keychain import read_secret

DEFAULT_URL = "https://api.openai.com/v1"


class Engine(BaseModel):
    engine: Literal["rules", "model"] = Field(description="What reads the user's words.")
    model: str | None = None
    provider: str | None = Field(None, description="The preset that the endpoint belongs to, if any.")
    local: bool = Field(True, description="The endpoint is on the server's own machine, or there is none.")


def presets() -> dict[str, dict[str, str]]:
    return load_toml(Path(__file__).parent / "presets.toml")


def engine_of(config: ModelConfig) -> Engine:
    if not config.name:
        return Engine(engine="rules")
    url = (config.url or DEFAULT_URL).rstrip("/")
    provider = next((name for name, preset in presets().items() if preset["url"] == url), None)
    return Engine(engine="model", model=config.name, provider=provider, local=is_on_this_machine(url))


def secret_name(url: str) -> str:
    """A key is kept under its endpoint, so that it can never be sent to another."""
    return f"model:{url.rstrip('/')}"


def find_key(config: ModelConfig) -> tuple[str, Literal["keyring", "environment"] | None]:
    if config.stored and (kept := read_secret(secret_name(config.url))):
        return kept, "keyring"
    return config.key, "environment" if config.key else None


def is_on_this_machine(url: str | None) -> bool:
    """Beyond loopback, the addresses that local servers print for themselves count too."""
    try:
        host = urlsplit(url or "").hostname or ""
    except ValueError:
        return False
    return is_loopback(host) or host.endswith(".localhost") or host in ("0.0.0.0", "::")
