"""What a run reaches outside its state: the store, the model and the clock."""

import datetime as dt
from dataclasses import dataclass
from functools import cache

from langgraph.config import get_config
from langgraph.runtime import get_runtime

from daydraft.config import Config
from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.values import Json
from daydraft.language.model import ModelClient, connect
from daydraft.store import Store, tokens
from daydraft.store.checkpoints import TurnCheckpointer


@dataclass(frozen=True)
class Services:
    store: Store | None = None
    """None in a replay, which has its snapshot and writes nothing."""
    model: ModelClient | None = None
    now: dt.datetime | None = None
    user: str | None = None
    checkpointer: TurnCheckpointer | None = None
    """None on a LangGraph server, which keeps the checkpoints itself."""
    snapshot: Json | None = None
    """A recorded snapshot, to use in place of reading anything."""
    server_config: Config | None = None
    """A LangGraph server passes no services, so its store is opened from this when first needed."""

    def open_store(self) -> Store:
        if self.store:
            return self.store
        if not self.server_config:
            raise DaydraftError("store_unavailable", "This run has no store.")
        return _shared_store(self.server_config.db, self.server_config.connect_timeout)


def services() -> Services:
    """The run's runtime context. It has no schema, or a server would build one from its client's JSON."""
    given: object = get_runtime().context
    return given if isinstance(given, Services) else server_services()


def signed_in_user() -> str | None:
    return tokens.signed_in_user(get_config().get("configurable", {}))


def server_services() -> Services:
    config = Config.from_env()
    return Services(
        model=_shared_model(config.model), now=config.fixed_clock(), user=config.user, server_config=config
    )


_shared_store = cache(Store)
_shared_model = cache(connect)
