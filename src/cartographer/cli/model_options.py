"""The options of every command that can use a model, and the report at the end of its run."""

import sys
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from cartographer.cli.streams import emit, say
from cartographer.errors import CartographerError, UsageError

if TYPE_CHECKING:
    from cartographer.agent import Model, Usage


def _price(_: click.Context, option: click.Parameter, text: str | None) -> tuple[float, ...] | None:
    if text is None:
        return None
    try:
        sent, received = map(float, text.split(","))
    except ValueError:
        raise click.BadParameter("give two numbers, such as 0.25,2", param=option) from None
    return sent, received


# Each key is a field of `Model`.
_SETTINGS: dict[str, tuple[str, dict[str, Any]]] = {
    "base_url": ("--base-url", {"metavar": "URL", "help": "An OpenAI-compatible endpoint."}),
    "cheap": ("--cheap-model", {"metavar": "NAME", "help": "A second model, for simple parts."}),
    "max_tokens": (
        "--max-tokens",
        {"metavar": "N", "type": int, "help": "A hard cap on the run's tokens."},
    ),
    "context": ("--context", {"metavar": "N", "type": int, "help": "The model's context size."}),
    "reasoning_effort": (
        "--reasoning-effort",
        {"metavar": "LEVEL", "help": "How long the model may reason: none, low, medium, high."},
    ),
    "tools": (
        "--no-tools",
        {"flag_value": False, "help": "Describe tools in the prompt, for a server without them."},
    ),
    "timeout": (
        "--timeout",
        {"metavar": "SECONDS", "type": float, "help": "The longest wait for one reply."},
    ),
    "price": (
        "--price",
        {"metavar": "IN,OUT", "callback": _price, "help": "The cost of a million tokens."},
    ),
    "cheap_price": (
        "--cheap-price",
        {"metavar": "IN,OUT", "callback": _price, "help": "The same for the cheap model."},
    ),
    "trace": ("--trace", {"metavar": "FILE", "help": "Append every call to a JSON Lines file."}),
    "dry_run": ("--dry-run", {"flag_value": True, "help": "Print the requests, and send nothing."}),
}


def model_options(function: Callable[..., None]) -> Callable[..., None]:
    """Add the options, and hand them to the command as one argument: `model: Model | None`."""
    return _with_options(function, default_name=None)


def explicit_model_options(function: Callable[..., None]) -> Callable[..., None]:
    """The same for a quick query, which CARTOGRAPHER_MODEL alone must not make slow or costly."""
    return _with_options(function, default_name="")


def _with_options(function: Callable[..., None], default_name: str | None) -> Callable[..., None]:
    @wraps(function)
    def with_model(model: str | None, **options: Any) -> None:
        given = {field: value for field in _SETTINGS if (value := options.pop(field)) is not None}
        try:
            function(model=_model(model, given), **options)
        except (CartographerError, KeyboardInterrupt) as error:
            for bill in getattr(error, "__notes__", ()):
                say(bill)
            raise

    command: Callable[..., None] = with_model
    for field, (flag, attributes) in reversed(_SETTINGS.items()):
        command = click.option(flag, field, default=None, **attributes)(command)
    naming = "The language model to use. Nothing is sent anywhere without one."
    return click.option("--model", metavar="NAME", default=default_name, help=naming)(command)


def report(usage: "Usage") -> None:
    """End a run with its use of tokens, or a dry run with its requests."""
    emit("".join(f"{request}\n\n" for request in usage.unsent))
    say(str(usage))


def _warn(warning: str) -> None:
    if sys.stderr.isatty():
        sys.stderr.write("\r\x1b[K")  # The line may hold the progress so far.
        sys.stderr.flush()
    say(f"cartographer: {warning}")


def _model(name: str | None, settings: dict[str, Any]) -> "Model | None":
    from cartographer.agent import Model, model_name

    if name := model_name(name):
        return Model(name, on_warning=_warn, **settings)
    if settings:
        flag, _ = _SETTINGS[next(iter(settings))]
        raise UsageError(f"{flag} needs a model: add --model NAME")
    return None
