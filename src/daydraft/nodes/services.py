"""What a run reaches outside its state: the store, the model and the clock."""

import datetime as dt
import os
from dataclasses import dataclass
from functools import cache

from langgraph.config import get_config

from daydraft.domain.models.errors import DaydraftError
from daydraft.domain.models.values import Json
from daydraft.language.model import ModelClient, connect
from daydraft.state.settings import clock_from, default_user
from daydraft.store import Store
from daydraft.store.database import default_location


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
    from_environment: bool = False
    """A LangGraph server passes no services, so its store is opened when first needed."""

    def open_store(self) -> Store:
        if self.store:
            return self.store
        if not self.from_environment:
            raise DaydraftError("store_unavailable", "This run has no store.")
        return _shared_store(default_location())


def services() -> Services:
    """Passed in the run's config, where a server's client cannot put one: only JSON reaches it."""
    given = get_config().get("configurable", {}).get("__daydraft_services")
    if isinstance(given, Services):
        return given
    name = os.environ.get("DAYDRAFT_MODEL")
    return Services(
        model=_shared_model(name) if name else None,
        now=clock_from(None),
        user=default_user(),
        from_environment=True,
    )


_shared_store = cache(Store)
_shared_model = cache(connect)
