"""Asking an OpenAI-compatible endpoint within one deadline."""

import contextvars
import json
import math
import re
import threading
import time
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal

from daydraft.config import ModelConfig
from daydraft.domain.models.cards import Usage
from daydraft.domain.models.values import Json, compact_json
from daydraft.language.model.endpoints import find_key, is_on_this_machine
from daydraft.language.model.exchange import Answer, ModelClient, Prompt
from daydraft.language.model.replies import Fault, answer_from

if TYPE_CHECKING:
    from daydraft.language.model.provider import Provider

DEFAULT_DEADLINE = 30.0
LONGEST_RETRY_WAIT = 2.0


def connect(config: ModelConfig) -> ModelClient | None:
    """Return a client, or None if no model is named. Nothing is loaded or sent until it is asked."""
    return ChatClient(config) if config.name else None


@dataclass(frozen=True)
class Dialect:
    """How much of the chat API an endpoint takes."""

    format: Literal["json_schema", "json_object", "text"] = "json_schema"
    tools: bool = True

    def simpler(self, fault: Fault, sent_tools: bool) -> "Dialect | None":
        if sent_tools and fault.blames_tools:
            return replace(self, tools=False)
        if not fault.blames_format or self.format == "text":
            return None
        return replace(self, format="json_object") if self.format == "json_schema" else Dialect("text", False)


@dataclass
class _Call:
    """What the worker has achieved so far: all that is left of it when the deadline passes."""

    ends: float
    usage: Usage = field(default_factory=Usage)
    answer: Answer | None = None


class ChatClient:
    def __init__(self, config: ModelConfig) -> None:
        self.name = config.name
        self._config = config
        self._lock = threading.Lock()
        self._provider: Provider | None = None
        self._dialect = Dialect()

    def ask(self, prompt: Prompt) -> Answer:
        try:
            seconds = read_seconds(self._config.timeout)
        except Fault as fault:
            return Answer(failure=fault.cause)
        call = _Call(ends=time.monotonic() + seconds)
        # Socket time-outs restart with every byte and do not cover name look-up, so the caller waits on a
        # thread instead. The copied context is what nests the call in the turn's trace.
        worker = threading.Thread(
            target=contextvars.copy_context().run, args=(self._work, prompt, call), daemon=True
        )
        worker.start()
        worker.join(seconds)
        return call.answer or Answer(failure=f"timed out after {seconds:g} s", usage=call.usage)

    def _work(self, prompt: Prompt, call: _Call) -> None:
        try:
            answer = self._negotiate(prompt, call)
        except Fault as fault:
            answer = Answer(failure=fault.cause)
        except Exception as error:
            # Only the type: the text of a foreign error may quote the key.
            answer = Answer(failure=f"the client failed with {type(error).__name__}")
        answer.usage = call.usage
        if time.monotonic() < call.ends:
            call.answer = answer

    def _negotiate(self, prompt: Prompt, call: _Call) -> Answer:
        """Try ever simpler requests. One is kept for later only if the endpoint refused all before it."""
        dialect, refused = self._dialect, True
        while True:
            try:
                answer = self._request(prompt, dialect, call)
            except Fault as fault:
                if (
                    simpler := dialect.simpler(fault, dialect.tools and bool(prompt.tools or prompt.lookups))
                ) is None:
                    raise
                # Trouble with the messages of a lookup says nothing about plain turns.
                dialect, refused = simpler, refused and fault.refused and not prompt.lookups
            else:
                self._dialect = dialect if refused else self._dialect
                return answer

    def _request(self, prompt: Prompt, dialect: Dialect, call: _Call, *, retry: bool = True) -> Answer:
        provider = self._connected()
        if time.monotonic() >= call.ends:
            raise Fault("timed out")
        call.usage += Usage(calls=1)
        try:
            text, calls, usage = provider.complete(
                _messages(prompt, dialect), _options_for(prompt, dialect), prompt.name, call.ends
            )
        except Fault as fault:
            call.usage += fault.usage
            wait = fault.retry_after
            if not retry or wait is None or wait > min(LONGEST_RETRY_WAIT, call.ends - time.monotonic()):
                raise
            time.sleep(wait)
            return self._request(prompt, dialect, call, retry=False)
        call.usage += usage
        return answer_from(text, calls, prompt, provider.hide_key)

    def _connected(self) -> "Provider":
        with self._lock:
            if self._provider is None:
                key, url = find_key(self._config)[0], self._config.url
                variable = self._config.key_variable
                if not key and (
                    not url or (variable not in ("", "OPENAI_API_KEY") and not is_on_this_machine(url))
                ):
                    raise Fault(f"there is no key: run `daydraft model set`, or set {variable}")
                if not re.fullmatch(r"[!-~]*", key):
                    raise Fault(f"{variable or 'the key'} holds a space or a character that no key has")
                if url and not re.match(r"https?://", url, re.IGNORECASE):
                    raise Fault("OPENAI_BASE_URL must start with http:// or https://")
                options = read_options(self._config.options)

                from daydraft.language.model.provider import Provider

                self._provider = Provider(self.name, url or None, key, options)
            return self._provider


def _messages(prompt: Prompt, dialect: Dialect) -> list[Json]:
    system = prompt.system
    if dialect.format != "json_schema":
        # No schema is sent in these modes. Qwen also insists on the word "json".
        schema = "" if prompt.described else f" of this schema:\n{compact_json(prompt.schema)}"
        system += f"\n\nAnswer with one json object{schema}"
    messages: list[Json] = [{"role": "system", "content": system}, {"role": "user", "content": prompt.user}]
    # Some endpoints refuse tool messages in a request that offers no tools.
    if not (dialect.tools and prompt.tools and all(lookup.call.id for lookup in prompt.lookups)):
        results = [
            {"name": it.call.name, "arguments": it.call.arguments, "result": it.result}
            for it in prompt.lookups
        ]
        if results:
            messages[1]["content"] = compact_json(json.loads(prompt.user) | {"lookup_results": results})
        return messages
    for round_ in sorted({lookup.round for lookup in prompt.lookups}):
        lookups = [lookup for lookup in prompt.lookups if lookup.round == round_]
        calls = [
            {
                "id": it.call.id,
                "type": "function",
                "function": {"name": it.call.name, "arguments": compact_json(it.call.arguments)},
            }
            for it in lookups
        ]
        messages.append({"role": "assistant", "content": "", "tool_calls": calls})
        messages += [
            {"role": "tool", "tool_call_id": it.call.id, "content": compact_json(it.result)} for it in lookups
        ]
    return messages


def _options_for(prompt: Prompt, dialect: Dialect) -> Json:
    options: Json = {"tools": list(prompt.tools)} if dialect.tools and prompt.tools else {}
    if dialect.format == "json_schema":
        schema = {"name": prompt.name, "strict": True, "schema": prompt.schema}
        options["response_format"] = {"type": "json_schema", "json_schema": schema}
    elif dialect.format == "json_object":
        options["response_format"] = {"type": "json_object"}
    return options


def read_seconds(setting: str, name: str = "DAYDRAFT_MODEL_TIMEOUT") -> float:
    try:
        seconds = float(setting or DEFAULT_DEADLINE)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds <= 3600:
        raise Fault(f"{name} must be a number of seconds, at most 3600")
    return seconds


def read_options(setting: str, name: str = "DAYDRAFT_MODEL_OPTIONS") -> Json:
    try:
        options = json.loads(setting or "{}")
    except ValueError:
        options = None
    if not isinstance(options, dict):
        raise Fault(name + ' must be a JSON object such as {"temperature": 0}')
    return options
