"""A page of reference from the Python package's docstrings."""

import inspect
import re
from collections.abc import Iterator
from typing import Any

import anyfft
import anyfft._job

ARGUMENT = re.compile(r"^(\w+(?:, \w+)*)\n    ", re.MULTILINE)


def described(thing: Any) -> str:
    """Arguments become a list of definitions."""
    return ARGUMENT.sub(r"\n`\1`\n:   ", inspect.getdoc(thing) or "")


def call_of(name: str, function: Any) -> str:
    parameters = [
        each.replace(annotation=each.empty)
        for each in inspect.signature(function).parameters.values()
        if each.name != "self"
    ]
    return f"```python\n{name}{inspect.Signature(parameters)}\n```"


def entry(name: str, thing: Any) -> Iterator[str]:
    yield f"### `{name}`"
    if inspect.isclass(thing) or inspect.isfunction(thing):
        yield call_of(name, thing)
    yield described(thing)
    if not inspect.isclass(thing) or thing is anyfft.numpy.patch:
        return
    if issubclass(thing, anyfft._job.Job):
        yield described(anyfft._job.Job)
    yield call_of(name.rpartition(".")[2] + ".__call__", thing.__call__)
    yield described(thing.__call__)
    for attribute, member in inspect.getmembers(thing, lambda each: isinstance(each, property)):
        yield f"`{attribute}`\n:   {described(member)}"


def section(module: Any) -> Iterator[str]:
    yield f"## {module.__name__}\n\n{described(module)}"
    for name in module.__all__:
        thing = getattr(module, name)
        if module is anyfft.numpy and thing.__module__.startswith("numpy"):
            yield f"### `{module.__name__}.{name}`\n\nThis is NumPy's own function."
        else:
            yield from entry(f"{module.__name__}.{name}", thing)


def page() -> str:
    parts = [part for module in (anyfft, anyfft.signal, anyfft.numpy) for part in section(module)]
    return "\n\n".join(["# Python reference", "This page is generated from the docstrings.", *parts]) + "\n"
