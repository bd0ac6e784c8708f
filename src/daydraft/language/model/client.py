"""Asking an OpenAI-compatible endpoint within one deadline."""

import contextvars
import json
import math
import re
import threading
import time
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from daydraft.config import ModelConfig
from daydraft.domain.models.cards import Usage
from daydraft.domain.models.values import Json
from daydraft.language.model.exchange import Answer, ModelClient, Prompt
from daydraft.language.model.replies import Fault, json_object

if TYPE_CHECKING:
    from daydraft.language.model.provider import Provider

DEFAULT_DEADLINE = 30.0
LONGEST_RETRY_WAIT = 2.0


def connect(config: ModelConfig) -> ModelClient | None:
    """Return a client, or None if no model is named. Nothing is loaded or sent until it is asked."""
    return ChatClient(config) if config.name else None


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
        self._needs_json_mode = False

    def ask(self, prompt: Prompt) -> Answer:
        try:
            seconds = _seconds(self._config.timeout)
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
            answer = Answer(data=self._negotiate(prompt, call), usage=call.usage)
        except Fault as fault:
            answer = Answer(failure=fault.cause, usage=call.usage)
        except Exception as error:
            # Only the type: the text of a foreign error may quote the key.
            answer = Answer(failure=f"the client failed with {type(error).__name__}", usage=call.usage)
        if time.monotonic() < call.ends:
            call.answer = answer

    def _negotiate(self, prompt: Prompt, call: _Call) -> Json:
        if not self._needs_json_mode:
            enforced = {"name": prompt.name, "strict": True, "schema": prompt.schema}
            try:
                return self._request(prompt, {"type": "json_schema", "json_schema": enforced}, call)
            except Fault as fault:
                if not fault.blames_format:
                    raise
        data = self._request(with_schema_in_words(prompt), {"type": "json_object"}, call)
        self._needs_json_mode = True
        return data

    def _request(self, prompt: Prompt, response_format: Json, call: _Call, *, retry: bool = True) -> Json:
        provider = self._connected()
        if time.monotonic() >= call.ends:
            raise Fault("timed out")
        call.usage += Usage(calls=1)
        try:
            text, usage = provider.complete(prompt, response_format, call.ends)
        except Fault as fault:
            call.usage += fault.usage
            wait = fault.retry_after
            if not retry or wait is None or wait > min(LONGEST_RETRY_WAIT, call.ends - time.monotonic()):
                raise
            time.sleep(wait)
            return self._request(prompt, response_format, call, retry=False)
        call.usage += usage
        data = json_object(text, provider.hide_key, verbatim=prompt.verbatim)
        # Some endpoints take a schema without complaint and then ignore it.
        if data is None or not data.keys() & prompt.schema.get("properties", data).keys():
            raise Fault("the answer was not the JSON asked for", blames_format=True)
        return data

    def _connected(self) -> "Provider":
        with self._lock:
            if self._provider is None:
                key, url = self._config.key, self._config.url
                if not key and not url:
                    raise Fault("OPENAI_API_KEY is not set (for a local model, set OPENAI_BASE_URL)")
                if not re.fullmatch(r"[!-~]*", key):
                    raise Fault("OPENAI_API_KEY holds a space or a character that no key has")
                if url and not re.match(r"https?://", url, re.IGNORECASE):
                    raise Fault("OPENAI_BASE_URL must start with http:// or https://")
                options = _options(self._config.options)

                from daydraft.language.model.provider import Provider

                self._provider = Provider(self.name, url or None, key, options)
            return self._provider


def with_schema_in_words(prompt: Prompt) -> Prompt:
    """The prompt for JSON mode, which sends no schema. Qwen also insists on the word "json"."""
    schema = json.dumps(prompt.schema, separators=(",", ":"))
    return replace(prompt, system=f"{prompt.system}\n\nAnswer with one json object of this schema:\n{schema}")


def _seconds(setting: str) -> float:
    try:
        seconds = float(setting or DEFAULT_DEADLINE)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds <= 3600:
        raise Fault("DAYDRAFT_MODEL_TIMEOUT must be a number of seconds, at most 3600")
    return seconds


def _options(setting: str) -> Json:
    try:
        options = json.loads(setting or "{}")
    except ValueError:
        options = None
    if not isinstance(options, dict):
        raise Fault('DAYDRAFT_MODEL_OPTIONS must be a JSON object such as {"temperature": 0}')
    return options
