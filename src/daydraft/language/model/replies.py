"""From a provider's text to JSON that is safe to store, or to a fault."""

import json
import math
import re
from collections.abc import Callable

from daydraft.domain.models.cards import Usage
from daydraft.domain.models.values import Json
from daydraft.domain.text.lines import UNPRINTABLE
from daydraft.language.model.exchange import Answer, Prompt, ToolCall

LONGEST_ANSWER = 60_000
DEEPEST = 8
MOST_CALLS = 6

_END_OF_THOUGHT = re.compile(r"</(?:think|thinking|thought|reasoning)>|<channel\|>")
_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")


class Fault(Exception):
    """A call that gave no answer. The cause is short, and safe to show, trace and store."""

    def __init__(
        self,
        cause: str,
        *,
        blames_format: bool = False,
        blames_tools: bool = False,
        refused: bool = False,
        retry_after: float | None = None,
        usage: Usage | None = None,
    ) -> None:
        super().__init__(cause)
        self.cause = cause
        self.blames_format, self.blames_tools = blames_format, blames_tools
        self.refused = refused
        """The endpoint rejected the request, and will reject the like again."""
        self.retry_after = retry_after
        self.usage = usage or Usage()


def answer_from(text: str, calls: list[Json], prompt: Prompt, hide_key: Callable[[str], str]) -> Answer:
    """Read a response's text and tool calls. Raises `Fault` if it holds neither an answer nor a lookup."""
    if calls and prompt.tools:
        written = json_object(json.dumps({"lookups": calls}), hide_key, verbatim=False) or {}
        return Answer(calls=_calls(written.get("lookups"), hide_key))
    data = json_object(text, hide_key, verbatim=prompt.verbatim)
    # Some endpoints take a schema without complaint and then ignore it.
    if data is None or not data.keys() & prompt.schema.get("properties", data).keys():
        raise Fault("the answer was not the JSON asked for", blames_format=True)
    is_final = data.get("operations") or data.get("picks") or not prompt.tools
    return Answer(data=data, calls=[] if is_final else _calls(data.get("lookups"), hide_key))


def _calls(listed: object, hide_key: Callable[[str], str]) -> list[ToolCall]:
    calls = []
    for call in listed[:MOST_CALLS] if isinstance(listed, list) else ():
        if isinstance(call, dict):
            given = call.get("arguments")
            arguments = json_object(given, hide_key, verbatim=False) if isinstance(given, str) else given
            name, id_ = (str(call.get(key) or "")[:200] for key in ("name", "id"))
            calls.append(
                ToolCall(id=id_, name=name, arguments=arguments if isinstance(arguments, dict) else {})
            )
    return calls


def json_object(text: str, hide_key: Callable[[str], str], *, verbatim: bool) -> Json | None:
    """The object in an answer, which a model may wrap in a code fence or put after its thinking."""
    text = _END_OF_THOUGHT.split(text)[-1] if not text.lstrip().startswith("{") else text
    if "{" not in text or len(text) > LONGEST_ANSWER:
        return None

    def storable(value: object, depth: int) -> object:
        if depth > DEEPEST:
            return None
        if isinstance(value, str):
            return hide_key((_UNSTORABLE if verbatim else UNPRINTABLE).sub(" ", value))
        if isinstance(value, dict):
            return {storable(key, 0): storable(item, depth + 1) for key, item in value.items()}
        if isinstance(value, list):
            return [storable(item, depth + 1) for item in value]
        if isinstance(value, int | float) and not (abs(value) < 2**53 and math.isfinite(value)):
            return None
        return value

    try:
        found = storable(json.JSONDecoder(strict=False).raw_decode(text, text.index("{"))[0], 0)
    except (ValueError, RecursionError):
        return None
    return found if isinstance(found, dict) else None
