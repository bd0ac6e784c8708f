"""Checking the standing wishes in an answer."""

import re
from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel

from daydraft.domain.models.reading import Wishes
from daydraft.domain.models.values import Json
from daydraft.domain.text.topics import is_about
from daydraft.language.model.evidence import Quote, find_quote, has, share
from daydraft.language.model.items import Problems, Unsupported, each
from daydraft.language.model.replies import one_line
from daydraft.language.model.schemas import SLOT_WISHES, TOPIC_WISHES, WISH_KINDS

TOPIC_WIDTH = 40
QUOTE_WIDTH = 160


class _Wish(BaseModel, coerce_numbers_to_str=True, str_strip_whitespace=True):
    quote: str
    kind: str
    value: str


def check_wishes(
    data: Json, said: str, standing: Sequence[str], problems: Problems
) -> tuple[Wishes, list[str]]:
    """The wishes that `said` or a standing text supports, and the fields of `Wishes` that are taken back."""
    wishes = Wishes()
    lifted: list[str] = []

    def take(item: Json) -> None:
        nonlocal wishes
        wish = _Wish.model_validate(item)
        own = find_quote(wish.quote, said)
        quote = own or next(filter(None, (find_quote(wish.quote, it) for it in standing)), None)
        if quote is None:
            raise Unsupported("its quote is not in the user's words")
        if wish.kind == "lift" and own:
            lifted.append(_field(wish.value))
            return
        fields = wishes.model_dump()
        _set(fields, wish, quote, lasting=own is None)
        wishes = Wishes.model_validate(fields)

    each(data, "wishes", take, problems)
    return Wishes.model_validate(wishes.model_dump(exclude_defaults=True)), list(dict.fromkeys(lifted))


def _field(kind: str) -> str:
    if kind not in WISH_KINDS:
        raise Unsupported(f"the kind must be one of {', '.join(WISH_KINDS)}")
    return "slots" if kind in SLOT_WISHES else kind


def _set(fields: dict[str, Any], wish: _Wish, quote: Quote, *, lasting: bool) -> None:
    field = _field(wish.kind)
    if field == "slots" or field in TOPIC_WISHES:
        topic = one_line(wish.value, TOPIC_WIDTH)
        if not topic or not _mentions(quote.context, topic):
            raise Unsupported("the value must be a word from its quote")
        if field == "slots":
            fields[field][topic] = wish.kind
        elif topic not in fields[field]:
            fields[field] += (topic,)
        if lasting:
            fields["quotes"][topic] = one_line(wish.quote, QUOTE_WIDTH)
    elif field != "energy" and not (has("number", quote.context) or has("hour", quote.context)):
        raise Unsupported("its quote names no amount or time")
    elif field == "busy":
        start, end = [*re.findall(r"\d\d?:\d\d", wish.value), None, None][:2]
        if start == end:
            raise Unsupported("the value must be HH:MM-HH:MM")
        fields[field] += ({"start": start, "end": end},)
    elif not lasting or fields[field] is None:
        # What the user says today outranks the manual, whichever the model lists first.
        fields[field] = wish.value


def with_topics_not_lifted(wishes: Wishes, lifted: Sequence[str], standing: Wishes, said: str) -> Wishes:
    """Lifting clears a whole field, but "exercise is fine again" must leave "no calls" in force."""
    kept = {}
    for field in TOPIC_WISHES:
        topics = getattr(standing, field)
        others = tuple(topic for topic in topics if not _mentions(said, topic))
        if field in lifted and 0 < len(others) < len(topics):
            kept[field] = getattr(wishes, field) + others
    return wishes.model_copy(update=kept)


def _mentions(phrase: str, topic: str) -> bool:
    return share(topic, phrase) >= 0.5 or is_about(topic, phrase)
