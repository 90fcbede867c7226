"""Keeps torch.compile's tracer out of a call of ours, which either joins its graph whole or ends that graph.

The tracer runs an import for real, so this module works even if a program's first transform is compiled.
"""

import importlib
from collections.abc import Callable
from typing import Any

from ._torch import suits_operator, untraced

torch = importlib.import_module("torch")
dynamo = importlib.import_module("torch._dynamo")
# Calls its argument if the tracer meets it, and otherwise does nothing.
while_tracing: Callable[[Callable[[object], None]], None]
while_tracing = importlib.import_module("torch._dynamo.comptime").comptime


class GraphBreak(dynamo.exc.Unsupported, NotImplementedError):  # type: ignore[misc, name-defined]
    """The tracer catches this and ends the graph. If it was asked for one graph, the program gets it."""


def break_graph(_tracer: object) -> None:
    raise GraphBreak(
        "this transform runs between graphs, so torch.compile(fullgraph=True) and torch.export cannot take "
        "it: only anyfft's transform functions join a graph, with no plan and on a dense tensor"
    )


def joins_graph(args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool:
    x = args[0] if args else kwargs.get("x")
    return isinstance(x, torch.Tensor) and suits_operator(torch, x) and kwargs.get("plan") is None


@dynamo.allow_in_graph  # type: ignore[untyped-decorator]
def call_in_graph(name: str, /, *args: Any, **kwargs: Any) -> Any:
    """The compiler's next stage runs this on fake tensors, and so finds the operator."""
    return getattr(importlib.import_module(__package__), name)(*args, **kwargs)


@dynamo.disable  # type: ignore[untyped-decorator]
def call_untraced(function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    return function(*args, **kwargs)


# All wrappers share one code object. Compiled for each kind of array, it would pass PyTorch's limit.
dynamo.eval_frame.skip_code(untraced(print).__code__)
