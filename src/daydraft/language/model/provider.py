"""One request through langchain-openai. Importing this module is slow, so only a call does it."""

import contextlib
import contextvars
import json
import re
import time
from typing import Any

import httpx2
import openai
from langchain_openai import ChatOpenAI
from pydantic import SecretStr

from daydraft.domain.models.cards import Usage
from daydraft.domain.models.values import Json
from daydraft.domain.text.lines import one_line
from daydraft.language.model.endpoints import is_on_this_machine
from daydraft.language.model.replies import Fault

LARGEST_BODY = 2_000_000
SHORTEST_SECRET = 8
RETRY_WAIT = 0.5
_UNFINISHED = {
    "length": "the answer was truncated at the length limit",
    "content_filter": "the provider's content filter refused the answer",
}

_ends: contextvars.ContextVar[float] = contextvars.ContextVar("ends")


class Provider:
    def __init__(self, model: str, url: str | None, key: str, options: Json) -> None:
        self._key, self._options = key, options
        self._chat = ChatOpenAI(
            model=model,
            base_url=url,
            api_key=SecretStr(key or "none"),
            http_client=_GuardedClient(self, direct=is_on_this_machine(url)),
            # Never used. Left out, the library would build one from the proxy variables, and print a warning.
            http_async_client=httpx2.AsyncClient(trust_env=False),
            openai_proxy=None,
            http_socket_options=(),
            max_retries=0,
            disable_streaming=True,
            use_responses_api=False,
        )

    def hide_key(self, text: str, *, in_error: bool = False) -> str:
        """A stand-in key such as "ollama" may be a word in a title, so it is hidden in errors only."""
        if len(self._key) >= SHORTEST_SECRET:
            text = text.replace(self._key, "[key]")
        elif self._key and in_error:
            text = re.sub(rf"(?<![\w-]){re.escape(self._key)}(?![\w-])", "[key]", text)
        # Providers like to quote a key with only its middle starred out.
        return re.sub(r"[\w-]{0,20}\*{3,}[\w-]{0,20}", "[key]", text) if in_error else text

    def complete(
        self, messages: list[Json], options: Json, name: str, ends: float
    ) -> tuple[str, list[Json], Usage]:
        """The answer's text, its tool calls and its tokens. Raises `Fault`."""
        _ends.set(ends)
        try:
            # As extra fields, since with `response_format` the library takes only strict tools.
            body = self._options | options
            message = self._chat.invoke(
                messages, {"run_name": name}, extra_body=body, timeout=max(ends - time.monotonic(), 0.001)
            )
        except Exception as error:
            raise _fault(error) from None
        tokens: Any = message.usage_metadata or {}
        usage = _usage(tokens.get("input_tokens"), tokens.get("output_tokens"))
        if message.additional_kwargs.get("refusal"):
            raise Fault("the model refused to answer", usage=usage)
        if cause := _UNFINISHED.get(message.response_metadata.get("finish_reason", "")):
            raise Fault(cause, usage=usage)
        made = (*message.tool_calls, *message.invalid_tool_calls)
        return message.text, [{"id": c["id"], "name": c["name"], "arguments": c["args"]} for c in made], usage


class _GuardedClient(openai.DefaultHttpxClient):
    """Reads each response before the libraries do, since they put what they get into errors and traces."""

    def __init__(self, provider: Provider, direct: bool) -> None:
        # With a transport of its own, a client ignores the proxy variables.
        super().__init__(transport=httpx2.HTTPTransport() if direct else None)
        self._provider = provider

    def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        options["stream"] = True
        body = bytearray()
        with contextlib.closing(super().send(request, **options)) as response:
            for chunk in response.iter_bytes():
                body += chunk
                if time.monotonic() > _ends.get():
                    raise httpx2.ReadTimeout("the deadline passed", request=request)
                if len(body) > LARGEST_BODY:
                    raise Fault("the response was too large")
        text, status = body.decode(errors="replace"), response.status_code
        with contextlib.suppress(ValueError, RecursionError):
            # Written out afresh, so that no escape disguises the key.
            status, data = _standard_form(status, json.loads(text))
            text = json.dumps(data)
        return httpx2.Response(
            status,
            headers={"content-type": "application/json", "retry-after": str(_retry_after(response))},
            content=self._provider.hide_key(text, in_error=status >= 400).encode(),
            request=request,
        )


def _standard_form(status: int, data: Any) -> tuple[int, Any]:
    """Undo the providers' known departures from OpenAI's responses."""
    # Gemini wraps an error in a list.
    data = data[0] if isinstance(data, list) and data else data
    if not isinstance(data, dict):
        return status, data
    choices = data.get("choices")
    choice = choices[0] if isinstance(choices, list) and choices and isinstance(choices[0], dict) else {}
    # OpenRouter sends an error inside a 200 once the model has started.
    if status < 400 and (error := data.get("error") or choice.get("error")):
        code = error.get("code") if isinstance(error, dict) else None
        return code if isinstance(code, int) and 400 <= code < 600 else 502, {"error": error}
    # Under a schema, LM Studio leaves a thinking model's answer among its thoughts.
    message = choice.get("message")
    if isinstance(message, dict) and not (message.get("content") or message.get("tool_calls")):
        thoughts = message.get("reasoning_content")
        if isinstance(thoughts, str) and thoughts.lstrip().startswith("{"):
            message["content"] = thoughts
    return status, data


def _retry_after(response: httpx2.Response) -> float:
    stated = re.fullmatch(r"\d{1,9}(\.\d+)?", response.headers.get("retry-after", ""))
    return float(stated[0]) if stated else RETRY_WAIT


def _usage(*counts: object) -> Usage:
    sent, received = (count if isinstance(count, int) and 0 <= count < 2**31 else 0 for count in counts)
    return Usage(input_tokens=sent, output_tokens=received)


def _fault(error: BaseException) -> Fault:
    cause: BaseException | None = error
    while cause is not None:
        if isinstance(cause, Fault):
            return cause
        cause = cause.__cause__
    match error:
        case openai.APIStatusError():
            return _status_fault(error)
        case openai.APITimeoutError():
            return Fault("timed out")
        case openai.APIConnectionError():
            return Fault("the connection to the endpoint failed")
    return Fault("the endpoint's response was not a chat completion")


def _status_fault(error: openai.APIStatusError) -> Fault:
    status = error.status_code
    if status == 401:
        return Fault("the endpoint refused the key (HTTP 401)")
    said = error.body.get("message") if isinstance(error.body, dict) else error.body
    detail = said if isinstance(said, str) and not said.lstrip().startswith("<") else ""
    if status == 403:
        moderated = re.search(r"moderat|flagged", str(error.body), re.IGNORECASE)
        kind = (
            "the provider's moderation refused the text"
            if moderated
            else "the endpoint refused the key or the request"
        )
        return Fault(f"{kind} (HTTP 403)" + (f": {one_line(detail, 160)}" if detail else ""))
    kind = (
        "rate limit or quota"
        if status in (402, 429)
        else "server error"
        if status >= 500
        else "request rejected"
    )
    about_format = re.search(r"response.format|json.schema", detail, re.IGNORECASE) is not None
    about_tools = re.search(r"\btool|function.call|signature", detail, re.IGNORECASE) is not None
    return Fault(
        f"{kind} (HTTP {status})" + (f": {one_line(detail, 160)}" if detail else ""),
        # Each provider words an unsupported format in its own way.
        blames_format=about_format or status in (400, 422),
        blames_tools=about_tools,
        refused=True,
        retry_after=_retry_after(error.response)
        if not (about_format or about_tools) and status in _PASSING
        else None,
    )


_PASSING = (429, 500, 502, 503, 529)
