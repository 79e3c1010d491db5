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

from cartographer.agent.model import Model
from cartographer.agent.wire import Completion, Json, Request, Tokens
from cartographer.errors import ModelError
from cartographer.redaction import redact_recognised
from cartographer.version import __version__

if TYPE_CHECKING:
    from ssl import SSLContext

    import httpx

_CONNECT_SECONDS = 15
_LONGEST_CAUSE = 300
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_TRANSIENT_STATUSES = (408, 409, 429)
_REFUSED_STATUSES = (401, 403)
_FAILED_FINISHES = ("error", "network_error", "insufficient_system_resource")
_OVERFLOW = re.compile(
    r"context[ _](?:size|length|window)|(?:prompt|input) is too long|input token count", re.I
)
# The last is llama.cpp's message when a model's output does not match the schema.
_BAD_SCHEMA = re.compile(r"response.format|schema|grammar|failed to parse input", re.I)
_BAD_VALUE = re.compile(r"too large|less than|at most|range|exceed|afford", re.I)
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
        self._url = model.url()
        self._key = model.key()
        self._key_variables = model.key_variables()
        self._timeout = model.timeout
        parts = urlsplit(self._url)
        self._host = parts.netloc.rpartition("@")[2]
        self._is_local = parts.hostname in _LOOPBACK
        self.address = self._host + parts.path  # Without the credentials that a URL may hold.
        # Try this name first: servers reject it, but silently ignore max_completion_tokens.
        self._limit_name = "max_tokens"
        self._takes_schemas = True

    def body(self, request: Request, limit: int) -> Json:
        body: Json = {"model": request.model, "messages": request.messages, self._limit_name: limit}
        if request.tools:
            body["tools"] = request.tools
        if request.schema and self._takes_schemas:
            schema = {"name": "reply", "schema": request.schema}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        return body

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
            choice = document["choices"][0]
            finish = str(choice.get("finish_reason") or "")
            if choice.get("error") or finish in _FAILED_FINISHES:
                cause = self._printable(_message(choice) or finish)
                raise TransientError(f"{self._host} broke off: {cause}", usage=_usage(document))
            completion = Completion(choice["message"], finish, _usage(document) or Tokens(), limit)
            _ = completion.text, completion.calls  # A malformed reply must never be stored.
        except (LookupError, TypeError, AttributeError):
            raise ModelError(f"{self.address} did not answer with a chat completion") from None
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
        if status in _TRANSIENT_STATUSES and "insufficient_quota" not in response.text:
            return TransientError(cause, _wait(response.headers), _usage(document))
        if status == 413 or _OVERFLOW.search(said):
            size = _CONTEXT_SIZE.search(said)
            return ContextError(cause, int(size[1] or size[2]) if size else None)
        if "max_tokens" in body and "max_tokens" in said and not _BAD_VALUE.search(said):
            self._limit_name = "max_completion_tokens"
            return ParameterError(cause)
        if "response_format" in body and _BAD_SCHEMA.search(said):
            self._takes_schemas = False
            return ParameterError(cause)
        if "tools" in body and re.search(r"\btool|function.call", said, re.I):
            return NoToolsError(cause)
        if status >= 500:
            return TransientError(cause, _wait(response.headers), _usage(document))
        if status in _REFUSED_STATUSES and not self._key:
            return ModelError(f"{cause} ({self._missing_key()})")
        return ModelError(cause)

    def _missing_key(self) -> str:
        advice = f"no API key is set for this host: set {' or '.join(self._key_variables)}"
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
    return int(code) if re.fullmatch(r"[45]\d\d", code) else 500


def _usage(document: Json) -> Tokens | None:
    try:
        return msgspec.convert(document.get("usage"), Tokens, strict=False)
    except msgspec.ValidationError:
        return None


def _wait(headers: "httpx.Headers") -> float | None:
    with suppress(KeyError, ValueError):
        return float(headers["retry-after-ms"]) / 1000
    with suppress(KeyError, ValueError):
        return float(headers["retry-after"])
    with suppress(KeyError, ValueError):
        return parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time()
    return None
