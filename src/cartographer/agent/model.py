"""Which model to use, where it is, and how much it may spend. Only the user decides these."""

import os
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field
from typing import Literal
from urllib.parse import urlsplit

from cartographer.errors import UsageError

Price = tuple[float, float]
"""The cost of a million tokens sent, and of a million received."""

# A shorter key is a placeholder for a local server, and may occur in ordinary text.
_SHORTEST_KEY = 8
_DEFAULT_BASE_URL = "https://api.openai.com/v1"
# A vendor's key is sent only to these hosts and their subdomains, and only over HTTPS.
_KEY_VARIABLES = {
    "api.openai.com": "OPENAI_API_KEY",
    "api.anthropic.com": "ANTHROPIC_API_KEY",
    "api.deepseek.com": "DEEPSEEK_API_KEY",
    "api.z.ai": "ZAI_API_KEY",
    "generativelanguage.googleapis.com": "GEMINI_API_KEY",
    "ollama.com": "OLLAMA_API_KEY",
    "openai.azure.com": "AZURE_OPENAI_API_KEY",
    "cognitiveservices.azure.com": "AZURE_OPENAI_API_KEY",
    "services.ai.azure.com": "AZURE_OPENAI_API_KEY",
    "openrouter.ai": "OPENROUTER_API_KEY",
}


@dataclass(frozen=True)
class Model:
    """A model behind an OpenAI-compatible endpoint, and the limits of a run."""

    name: str
    _: KW_ONLY
    base_url: str = field(default="", repr=False)  # By default OPENAI_BASE_URL, or else OpenAI.
    api_key: str = field(default="", repr=False)  # By default from the environment.
    cheap: str = ""  # A second model on the same endpoint, for the simple parts.
    max_tokens: int | None = None  # A hard cap on a run's total. Each job has its own default.
    context: int | None = None  # The model's context size. It is lowered after an overflow.
    reasoning_effort: str = ""  # Such as "low". By default the server decides.
    tools: bool = True  # Whether to try the endpoint's own tool calls.
    timeout: float = 600  # Seconds for one reply, retries included.
    price: Price | None = None
    cheap_price: Price | None = None
    trace: str | os.PathLike[str] | None = None  # A file for every call, as JSON Lines.
    dry_run: bool = False  # Send nothing, and report the requests in `Usage.unsent`.
    # Told each of `Usage.warnings` as it arises.
    on_warning: Callable[[str], None] | None = field(default=None, repr=False, compare=False)

    def __post_init__(self) -> None:
        if not self.name.strip():
            raise UsageError("the model's name is empty")
        limits = {"token cap": self.max_tokens, "context": self.context, "timeout": self.timeout}
        for name, limit in limits.items():
            if limit is not None and not 0 < limit < float("inf"):
                raise UsageError(f"the {name} must be a number above 0, not {limit}")
        key = self.key()
        if not (key.isascii() and key.isprintable()):
            raise UsageError("the API key holds a character that HTTP cannot carry")

    def url(self, route: str = "/chat/completions") -> str:
        parts = urlsplit(self._base_url())
        path = parts.path.rstrip("/").removesuffix("/chat/completions").removesuffix("/responses")
        return parts._replace(path=path + route).geturl()

    @property
    def prefers_responses(self) -> bool:
        """Whether the base URL names the Responses API."""
        return urlsplit(self._base_url()).path.rstrip("/").endswith("/responses")

    def _base_url(self) -> str:
        base = self.base_url or os.environ.get("OPENAI_BASE_URL") or _DEFAULT_BASE_URL
        if not _origin(base):
            raise UsageError("the base URL must look like https://host/v1 or http://host:port/v1")
        return base.strip()

    def key(self) -> str:
        keys = (os.environ.get(variable, "") for variable in self.key_variables())
        return (self.api_key or next(filter(None, keys), "")).strip()

    def key_variables(self) -> list[str]:
        """The variables whose key this endpoint may be sent, in order of preference."""
        url = self.url()
        parts = urlsplit(url)
        variables = ["CARTOGRAPHER_API_KEY"]
        variables += [
            variable
            for vendor, variable in _KEY_VARIABLES.items()
            if parts.scheme == "https" and f".{parts.hostname}".endswith(f".{vendor}")
        ]
        # These two variables are a pair, whichever vendor they are for.
        if _origin(url) == _origin(os.environ.get("OPENAI_BASE_URL", "")):
            variables.append("OPENAI_API_KEY")
        return list(dict.fromkeys(variables))


ModelChoice = Model | str | Literal[False] | None
"""A model or its name. None leaves the choice to CARTOGRAPHER_MODEL, and False overrides that."""


def chosen_model(model: ModelChoice) -> Model | None:
    """The model that the user named, if any. An API key alone never turns a model on."""
    if isinstance(model, Model):
        return model
    name = "" if model is False else model_name(model)
    return Model(name) if name else None


def model_name(given: str | None) -> str:
    return (os.environ.get("CARTOGRAPHER_MODEL", "") if given is None else given).strip()


def without_key(text: str, key: str) -> str:
    """The text without the user's own key, whose shape may not show that it is a secret."""
    return text.replace(key, "[key]") if len(key) >= _SHORTEST_KEY else text


def _origin(url: str) -> tuple[str, str, int | None] | None:
    """The scheme, host and port of a valid HTTP URL."""
    try:
        parts = urlsplit(url.strip())
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return parts.scheme, parts.hostname, parts.port
    except ValueError:
        pass
    return None
