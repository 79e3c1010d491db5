"""One HTTP request to an OpenAI-compatible endpoint, and the meaning of each way it can fail."""

import os
import re
import time
from concurrent.futures import Future
from contextlib import suppress
from email.utils import parsedate_to_datetime
from functools import cache
from threading import Thread
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import msgspec
from msgspec.structs import replace

from cartographer.agent.formats import ChatCompletions, Format, Responses
from cartographer.agent.model import Model
from cartographer.agent.wire import Completion, Json, Request, Tokens
from cartographer.errors import ModelError
from cartographer.redaction import redact_recognised
from cartographer.version import __version__

if TYPE_CHECKING:
    from ssl import SSLContext

    import httpx

USUAL_REPLY = 4096
"""In tokens. Every server allows a reply of this length, and no answer needs more."""

_CONNECT_SECONDS = 15
_LONGEST_CAUSE = 300
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_TRANSIENT_STATUSES = (408, 409, 429)
_REFUSED_STATUSES = (401, 403)
_FAILED_FINISHES = ("error", "network_error", "insufficient_system_resource", "failed", "cancelled")
_OVERFLOW = re.compile(
    r"context[ _](?:size|length|window)|(?:prompt|input) is too long|input token count", re.I
)
# The last is llama.cpp's message when a model's output does not match the schema.
_BAD_SCHEMA = re.compile(r"response.format|text\.format|schema|grammar|failed to parse input", re.I)
_BAD_VALUE = re.compile(r"too large|less than|at most|range|exceed|afford|maximum", re.I)
_NEEDS_RESPONSES = re.compile(r"v1/responses|Responses API", re.I)
_CONTEXT_SIZE = re.compile(r"context (?:size|length)\D{1,12}(\d+)|tokens > (\d+)")


class TransientError(ModelError):
    """A failure that may not happen again, so the request is retried."""

    def __init__(self, cause: str, wait: float | None = None, usage: Tokens | None = None) -> None:
        super().__init__(cause)
        self.wait = wait
        self.usage = usage


class ParameterError(ModelError):
    """The server refused a parameter. The client renames or omits it in the next request."""


class NoToolsError(ModelError):
    """The server refused the request's tools."""


class ContextError(ModelError):
    def __init__(self, cause: str, size: int | None) -> None:
        super().__init__(cause)
        self.size = size  # The context's size, if the server told it.


class Client:
    """Talks to one model, and learns which parameters its server takes."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._key = model.key()
        self._timeout = model.timeout
        parts = urlsplit(model.url())
        self._host = parts.netloc.rpartition("@")[2]
        self._is_local = parts.hostname in _LOOPBACK
        # Names the server in the store, whichever format it turns out to need.
        self.identity = self._host + parts.path
        self._format: Format = Responses() if model.prefers_responses else ChatCompletions()
        self._takes_schemas = True
        self._longest_reply: int | None = None

    @property
    def address(self) -> str:
        """The URL without the credentials that it may hold."""
        return self._host + urlsplit(self._url).path

    @property
    def _url(self) -> str:
        return self._model.url(self._format.path)

    def body(self, request: Request, limit: int) -> Json:
        if not self._takes_schemas:
            request = replace(request, schema=None)
        body = self._format.body(request, self._model.reasoning_effort)
        return body | {self._format.limit_name: min(limit, self._longest_reply or limit)}

    def send(self, request: Request, limit: int, deadline: float) -> Completion:
        body = self.body(request, limit)
        response = self._post(body, deadline)
        if response.is_redirect:
            # The request holds the key and source code, and the user chose where they go.
            target = self._printable(response.headers.get("location", "").partition("?")[0])
            raise ModelError(f"{self._host} redirects to {target}, which is not followed")
        document = _document(response.content)
        if not response.is_success or document.get("error"):
            raise self._failure(body, response, document)
        try:
            choice = (document.get("choices") or [{}])[0]
            finish = choice.get("finish_reason") or document.get("status")
            if choice.get("error") or finish in _FAILED_FINISHES:
                cause = (
                    f"{self._host} broke off: {self._printable(_message(choice) or str(finish))}"
                )
                raise TransientError(cause, usage=self._format.usage(document))
            completion = self._format.completion(document, body[self._format.limit_name])
            _ = completion.text, completion.calls  # A malformed reply must never be stored.
        except (LookupError, TypeError, AttributeError):
            expected = self._format.description
            raise ModelError(f"{self.address} did not answer with {expected}") from None
        return completion

    def _post(self, body: Json, deadline: float) -> "httpx.Response":
        import httpx

        headers = {"User-Agent": f"cartographer/{__version__}"}
        if self._key:
            headers["Authorization"] = f"Bearer {self._key}"
        seconds = max(0.0, deadline - time.monotonic())
        timeout = httpx.Timeout(seconds + 1, connect=_CONNECT_SECONDS)
        result: Future[httpx.Response] = Future()

        def post(http: httpx.Client) -> None:
            try:
                result.set_result(http.post(self._url, json=body))
            except Exception as error:
                result.set_exception(error)

        try:
            # A request to a local server must not go through a proxy.
            with httpx.Client(
                headers=headers,
                timeout=timeout,
                verify=_certificates(),
                trust_env=not self._is_local,
            ) as http:
                # A server that trickles blank lines never trips a read timeout.
                Thread(target=post, args=(http,), daemon=True).start()
                return result.result(seconds)
        except TimeoutError:
            raise ModelError(f"{self._host} gave no reply in {self._timeout:g} s") from None
        except (httpx.ReadError, httpx.WriteError, httpx.RemoteProtocolError) as error:
            raise TransientError(f"{self._host} hung up: {self._printable(str(error))}") from None
        except (httpx.HTTPError, httpx.InvalidURL, OSError, ImportError, ValueError) as error:
            raise ModelError(f"cannot reach {self._host}: {self._printable(str(error))}") from None

    def _failure(self, body: Json, response: "httpx.Response", document: Json) -> ModelError:
        said = _message(document) or response.reason_phrase
        status = _inner_status(document) if response.is_success else response.status_code
        cause = f"{self._host} answered {status}: {self._printable(said)}"
        transient = TransientError(
            cause, _wait(response.headers, document), self._format.usage(document)
        )
        if status in _TRANSIENT_STATUSES and "insufficient_quota" not in response.text:
            return transient
        if status == 413 or _OVERFLOW.search(said):
            size = _CONTEXT_SIZE.search(said)
            return ContextError(cause, int(size[1] or size[2]) if size else None)
        if self._adapt(body, said):
            return ParameterError(cause)
        if "tools" in body and re.search(r"\btool|function.call", said, re.I):
            return NoToolsError(cause)
        if status >= 500:
            return transient
        if status in _REFUSED_STATUSES and not self._key:
            return ModelError(f"{cause} ({self._missing_key()})")
        return ModelError(cause)

    def _adapt(self, body: Json, said: str) -> bool:
        """Drop or rename the parameter that the server refused. False if it named none."""
        limit_name = self._format.limit_name
        is_bad_value = _BAD_VALUE.search(said)
        if isinstance(self._format, ChatCompletions) and _NEEDS_RESPONSES.search(said):
            self._format = Responses()
        elif limit_name in said and is_bad_value and body[limit_name] > USUAL_REPLY:
            self._longest_reply = max(USUAL_REPLY, body[limit_name] // 2)
        elif limit_name == "max_tokens" and limit_name in said and not is_bad_value:
            self._format.limit_name = "max_completion_tokens"
        elif self._format.schema_name in body and _BAD_SCHEMA.search(said):
            self._takes_schemas = False
        else:
            return False
        return True

    def _missing_key(self) -> str:
        advice = f"no API key is set for this host: set {' or '.join(self._model.key_variables())}"
        if os.environ.get("OPENAI_API_KEY"):
            return f"{advice}; OPENAI_API_KEY goes only to OpenAI or to OPENAI_BASE_URL"
        return advice

    def _printable(self, text: str) -> str:
        """A server's message on one short line, without the key, which some servers echo."""
        text = text.replace(self._key, "[key]") if self._key else text
        return " ".join(redact_recognised(text).split())[:_LONGEST_CAUSE]


@cache
def _certificates() -> "SSLContext":
    """Cached, because loading certificates is slower than a local server's reply."""
    import httpx

    return httpx.create_ssl_context()


def _document(content: bytes) -> Json:
    with suppress(ValueError, RecursionError):
        document = msgspec.json.decode(content)
        if isinstance(document, list) and document:  # Gemini's errors come in an array.
            document = document[0]
        if isinstance(document, dict):
            return document
    return {}


def _message(document: Json) -> str:
    error: Any = document.get("error") or document.get("message") or document.get("detail") or ""
    return str(error.get("message", error) if isinstance(error, dict) else error)


def _inner_status(document: Json) -> int:
    """The status code of an error that a server reports in the body of a 200 response."""
    code = str(document["error"].get("code")) if isinstance(document["error"], dict) else ""
    if code == "invalid_prompt" or code.endswith(("_policy", "_violation")):
        return 400  # The Responses API has words for codes, and these would only recur.
    return int(code) if re.fullmatch(r"[45]\d\d", code) else 500


def _wait(headers: "httpx.Headers", document: Json) -> float | None:
    with suppress(KeyError, ValueError):
        return float(headers["retry-after-ms"]) / 1000
    with suppress(KeyError, ValueError):
        return float(headers["retry-after"])
    with suppress(KeyError, ValueError):
        return parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time()
    # Gemini sends no header, but a google.rpc.RetryInfo among the error's details.
    with suppress(LookupError, TypeError, ValueError, AttributeError):
        delays = [
            each["retryDelay"] for each in document["error"]["details"] if "retryDelay" in each
        ]
        return float(delays[0].removesuffix("s"))
    return None
