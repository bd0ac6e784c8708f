"""One request through langchain-openai. Importing this module is slow, so only a call does it."""

import contextlib
import contextvars
import json
import re
import time
from typing import Any

import httpx2
import openai
from langchain_core.messages import HumanMessage, SystemMessage
from langchain_openai import ChatOpenAI
from pydantic import SecretStr

from daydraft.domain.models.cards import Usage
from daydraft.domain.models.values import Json
from daydraft.language.model.exchange import Prompt
from daydraft.language.model.replies import Fault, one_line

LARGEST_BODY = 2_000_000
SHORTEST_SECRET = 8
RETRY_WAIT = 0.5

_ends: contextvars.ContextVar[float] = contextvars.ContextVar("ends")


class Provider:
    def __init__(self, model: str, url: str | None, key: str, options: Json) -> None:
        self._key = key
        self._chat = ChatOpenAI(
            model=model,
            base_url=url,
            api_key=SecretStr(key or "none"),
            http_client=_GuardedClient(self),
            extra_body=options or None,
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

    def complete(self, prompt: Prompt, response_format: Json, ends: float) -> tuple[str, Usage]:
        """The answer's text and its tokens. Raises `Fault`."""
        _ends.set(ends)
        try:
            message = self._chat.invoke(
                [SystemMessage(prompt.system), HumanMessage(prompt.user)],
                {"run_name": prompt.name},
                response_format=response_format,
                timeout=max(ends - time.monotonic(), 0.001),
            )
        except Exception as error:
            raise _fault(error) from None
        tokens: Any = message.usage_metadata or {}
        usage = _usage(tokens.get("input_tokens"), tokens.get("output_tokens"))
        if message.additional_kwargs.get("refusal"):
            raise Fault("the model refused to answer", usage=usage)
        return message.text, usage


class _GuardedClient(openai.DefaultHttpxClient):
    """Reads each response before the libraries do, since they put what they get into errors and traces."""

    def __init__(self, provider: Provider) -> None:
        super().__init__()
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
        text = body.decode(errors="replace")
        with contextlib.suppress(ValueError, RecursionError):
            # Written out afresh, so that no escape disguises the key.
            text = json.dumps(json.loads(text))
        return httpx2.Response(
            response.status_code,
            headers={"content-type": "application/json", "retry-after": str(_retry_after(response))},
            content=self._provider.hide_key(text, in_error=response.is_error).encode(),
            request=request,
        )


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
        case openai.LengthFinishReasonError():
            spent = error.completion.usage
            usage = _usage(spent.prompt_tokens, spent.completion_tokens) if spent else None
            return Fault("the answer was truncated at the length limit", usage=usage)
        case openai.ContentFilterFinishReasonError():
            return Fault("the provider's content filter refused the answer")
    return Fault("the endpoint's response was not a chat completion")


def _status_fault(error: openai.APIStatusError) -> Fault:
    status = error.status_code
    if status in (401, 403):
        return Fault(f"the endpoint refused the key (HTTP {status})")
    said = error.body.get("message") if isinstance(error.body, dict) else error.body
    detail = said if isinstance(said, str) and not said.lstrip().startswith("<") else ""
    kind = "rate limit or quota" if status == 429 else "server error" if status >= 500 else "request rejected"
    about_format = re.search(r"response.format|json.schema", detail, re.IGNORECASE) is not None
    return Fault(
        f"{kind} (HTTP {status})" + (f": {one_line(detail, 160)}" if detail else ""),
        # Each provider words an unsupported format in its own way.
        blames_format=about_format or status in (400, 422),
        retry_after=_retry_after(error.response) if not about_format and status in _PASSING else None,
    )


_PASSING = (429, 500, 502, 503, 529)
