"""What a run reaches outside its state: the store, the model and the clock."""

import datetime as dt
from dataclasses import dataclass
from functools import cache

from langgraph.config import get_config

from daydraft.config import Config
from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.values import Json
from daydraft.language.model import ModelClient, connect
from daydraft.store import Store


@dataclass(frozen=True)
class Services:
    store: Store | None = None
    """None in a replay, which has its snapshot and writes nothing."""
    model: ModelClient | None = None
    now: dt.datetime | None = None
    user: str | None = None
    owns_checkpoints: bool = False
    """The caller holds the draft's lock and will finish a turn that a crash cut short."""
    snapshot: Json | None = None
    """A recorded snapshot, to use in place of reading anything."""
    server_config: Config | None = None
    """A LangGraph server passes no services, so its store is opened from this when first needed."""

    @property
    def from_environment(self) -> bool:
        return self.server_config is not None

    def open_store(self) -> Store:
        if self.store:
            return self.store
        if not self.server_config:
            raise DaydraftError("store_unavailable", "This run has no store.")
        return _shared_store(self.server_config.db, self.server_config.connect_timeout)


def services() -> Services:
    """Passed in the run's config, where a server's client cannot put one: only JSON reaches it."""
    given = get_config().get("configurable", {}).get("__daydraft_services")
    if isinstance(given, Services):
        return given
    config = Config.from_env()
    return Services(
        model=_shared_model(config.model), now=config.fixed_clock(), user=config.user, server_config=config
    )


_shared_store = cache(Store)
_shared_model = cache(connect)
