"""What the verbs share: a signature made from their options, and the record of those options."""

import inspect
from collections.abc import Callable
from dataclasses import fields
from typing import Any, TypeVar

from pathloom.core.options import Options

Verb = TypeVar("Verb", bound=Callable[..., Any])


def takes(options: type[Options]) -> Callable[[Verb], Verb]:
    """Show each option as a keyword in the verb's signature and help."""

    def describe(verb: Verb) -> Verb:
        signature, declared = inspect.signature(verb), options.declared()
        own = [parameter for parameter in signature.parameters.values() if parameter.kind != parameter.VAR_KEYWORD]
        keywords = [
            inspect.Parameter(entry.name, inspect.Parameter.KEYWORD_ONLY, default=entry.default)
            for entry in fields(options)
        ]
        verb.__signature__ = signature.replace(parameters=own + keywords)  # type: ignore[attr-defined]
        lines = [f"    {name}: {entry.help}. {' | '.join(entry.choices)}".rstrip() for name, entry in declared.items()]
        verb.__doc__ = "\n".join([inspect.cleandoc(verb.__doc__ or ""), "", "Options:", *lines])
        return verb

    return describe


def recorded(options: Options) -> dict[str, Any]:
    """Return every option as a plain value."""

    def plain(value: Any) -> Any:
        if value is None or isinstance(value, str | int | float | list):
            return value
        return str(value) if hasattr(value, "__fspath__") else f"<{type(value).__name__}>"

    return {name: plain(value) for name, value in vars(options).items()}
