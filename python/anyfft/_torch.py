"""Where PyTorch would give a wrong result, because it cannot see what a transform does to memory."""

import functools
import sys
from collections.abc import Callable
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])

NO_OPERATOR = "which anyfft supports only in its transform functions, with no plan"


def inside_compile() -> bool:
    """Whether torch.compile is tracing the caller, or would trace what it calls."""
    torch = sys.modules["torch"]
    if torch.compiler.is_dynamo_compiling():
        return True
    exchange_hook = torch._C._dynamo.eval_frame.set_eval_frame
    hook = exchange_hook(None)
    exchange_hook(hook)
    return hook is not None


def untraced(function: Function, operator_name: str | None = None) -> Function:
    """For each way into the package. torch.compile traces any Python code, that on NumPy's arrays too.

    `operator_name` is the name in the package of a function that can join a graph as an operator.
    """

    @functools.wraps(function)
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        if "torch._dynamo" not in sys.modules or not inside_compile():
            return function(*args, **kwargs)
        from ._dynamo import break_graph, call_in_graph, call_untraced, joins_graph, while_tracing

        if (
            operator_name
            and sys.modules["torch"].compiler.is_dynamo_compiling()
            and joins_graph(args, kwargs)
        ):
            return call_in_graph(operator_name, *args, **kwargs)
        while_tracing(break_graph)
        return call_untraced(function, args, kwargs)

    return cast(Function, wrapper)


def watcher(torch: Any) -> str | None:
    """What is recording or rewriting this thread's operations."""
    state = torch._C
    if state._get_tracing_state():
        return "torch.jit.trace"
    if state._are_functorch_transforms_active():
        return f"torch.func's {state._functorch.peek_interpreter_stack().key().name.lower()} transform"
    if state._len_torch_dispatch_stack():
        mode = type(state._get_dispatch_stack_at(state._len_torch_dispatch_stack() - 1))
        return f"the dispatch mode {mode.__name__} (make_fx, torch.export and fake tensors use such modes)"
    if state._dispatch_tls_is_dispatch_key_included(state.DispatchKey.PreDispatch):
        return "make_fx with pre_dispatch"
    return None


def is_dense(torch: Any, tensor: Any) -> bool:
    return not (tensor.is_nested or tensor.is_quantized) and tensor.layout is torch.strided


def suits_operator(torch: Any, tensor: Any) -> bool:
    is_served = tensor.device.type in ("cpu", "meta") or (tensor.is_cuda and not torch.version.hip)
    return is_served and is_dense(torch, tensor)


def peculiarity(torch: Any, tensor: Any) -> str | None:
    """What makes a tensor more than an array of numbers that a transform can reach."""
    if not (tensor.is_cpu or tensor.is_cuda):
        return f"is on {tensor.device}, but only cpu and cuda tensors are supported"
    if torch._C._dispatch_keys(tensor).has(torch._C.DispatchKey.Python):
        return f"is a {type(tensor).__name__}, whose __torch_dispatch__ redefines PyTorch's operations"
    if not is_dense(torch, tensor):
        kind = "nested" if tensor.is_nested else "quantized" if tensor.is_quantized else tensor.layout
        return f"is a {kind} tensor, but only dense tensors are supported"
    if not torch._C._has_storage(tensor) or tensor._is_zerotensor():
        return "has no memory of its own"
    if torch.autograd.forward_ad.unpack_dual(tensor).tangent is not None:
        return f"has a tangent of forward-mode AD, {NO_OPERATOR}"
    return None
