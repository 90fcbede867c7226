"""Ends the graph that torch.compile is making at a call of ours, and keeps its tracer out of that call.

The tracer runs an import for real, so this module works even if a program's first transform is compiled.
"""

import importlib
from collections.abc import Callable
from typing import Any

from ._torch import untraced

dynamo = importlib.import_module("torch._dynamo")
# Calls its argument if the tracer meets it, and otherwise does nothing.
while_tracing: Callable[[Callable[[object], None]], None]
while_tracing = importlib.import_module("torch._dynamo.comptime").comptime


class GraphBreak(dynamo.exc.Unsupported, NotImplementedError):  # type: ignore[misc, name-defined]
    """The tracer catches this and ends the graph. If it was asked for one graph, the program gets it."""


def break_graph(_tracer: object) -> None:
    raise GraphBreak(
        "a transform of anyfft runs between graphs, so it cannot be part of one: "
        "torch.compile(fullgraph=True) and torch.export are not supported"
    )


@dynamo.disable  # type: ignore[untyped-decorator]
def call_untraced(function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    return function(*args, **kwargs)


# All wrappers share one code object. Compiled for each kind of array, it would pass PyTorch's limit.
dynamo.eval_frame.skip_code(untraced(print).__code__)
