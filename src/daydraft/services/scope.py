"""The store, the user and the clock that every service works with."""

import datetime as dt
from collections.abc import Sequence
from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path
from typing import Protocol, TypeVar

from pydantic import TypeAdapter, ValidationError

from daydraft.domain.models.errors import DaydraftError, ErrorCode, from_validation
from daydraft.domain.models.settings import Manual, Settings
from daydraft.domain.models.values import Id, Language
from daydraft.domain.text.messages import Catalog, language_of
from daydraft.domain.text.names import matching_titles
from daydraft.domain.time import clock
from daydraft.store import Cause, Records, Store

say = Catalog(Path(__file__).parent / "text")


class Named(Protocol):
    @property
    def id(self) -> str: ...
    @property
    def title(self) -> str: ...


N = TypeVar("N", bound=Named)

_SHORTEST_ID_PREFIX = 6
_NAMED_WHEN_AMBIGUOUS = 5
_TITLES_SAMPLED = 30


class Scope:
    """Made for one command or request: the clock is read once."""

    def __init__(
        self, store: Store, user: str, now: dt.datetime | None = None, *, default_language: Language = "en"
    ) -> None:
        try:
            self.user = TypeAdapter(Id).validate_python(user)
        except ValidationError as error:
            raise DaydraftError("invalid_input", f"user: {from_validation(error)}") from None
        self.store = store
        self._instant = now or dt.datetime.now(dt.UTC)
        self._default_language = default_language
        with store.reading(user) as records:
            self._settings = records.profile(Settings)

    def settings(self) -> Settings:
        return self._settings

    @property
    def now(self) -> dt.datetime:
        return clock.local(self._instant, self._settings)

    @property
    def today(self) -> dt.date:
        return clock.date_of(self.now, self._settings)

    def language(self, text: str = "") -> Language:
        """The setting; else the language of `text`; else the one the user's data is written in."""
        if self._settings.language != "auto":
            return self._settings.language
        return language_of(text) or self._written_language

    @cached_property
    def _written_language(self) -> Language:
        with self.reading() as records:
            titles = " ".join(task.title for task in records.newest_tasks(_TITLES_SAMPLED))
            return language_of(titles or records.profile(Manual).model_text) or self._default_language

    def reading(self) -> AbstractContextManager[Records]:
        return self.store.reading(self.user)

    def writing(
        self, action: str, subject: str = "", request_id: str | None = None
    ) -> AbstractContextManager[Records]:
        """A transaction that is logged as one step to undo."""
        return self.store.writing(self.user, Cause(action, subject, request_id))

    def error(self, code: ErrorCode, key: str, /, **values: object) -> DaydraftError:
        """Unless the user has set a language, a reader who names one gets that."""
        texts = {"en": say("en", key, **values), "zh": say("zh", key, **values)}
        return DaydraftError(
            code, texts[self.language()], texts if self._settings.language == "auto" else None
        )

    def pick(self, kind: str, ref: str, *groups: Sequence[N]) -> N:
        """The one that `ref` names, by id or title. An earlier group wins over a later one."""
        if exact := [item for group in groups for item in group if item.id == ref]:
            return exact[0]
        prefix = ref.casefold().strip()
        for group in groups:
            by_id = [
                i for i in group if len(prefix) >= _SHORTEST_ID_PREFIX and i.id.casefold().startswith(prefix)
            ]
            found = matching_titles(ref, group) or by_id
            if len(found) == 1:
                return found[0]
            if found:
                names = [f"{item.id} ({item.title[:60]})" for item in found[:_NAMED_WHEN_AMBIGUOUS]]
                more = ["…"] * (len(found) > len(names))
                raise self.error("invalid_input", "ambiguous", ref=ref[:80], names=", ".join(names + more))
        raise self.error("not_found", f"not_found.{kind}", ref=ref[:80])


class Service:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
