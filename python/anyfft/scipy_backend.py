"""A backend for scipy.fft: `with scipy.fft.set_backend(anyfft.scipy_backend): ...`.

What AnyFFT does not compute, such as Hankel transforms, long doubles and JAX's arrays, goes to the next
backend, or to SciPy's own if there is none.
"""

import contextvars
import functools
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from . import _functions, _real_to_real
from ._arrays import NUMPY, library_of
from ._torch import untraced

__all__ = ["__ua_domain__", "__ua_function__"]

__ua_domain__ = "numpy.scipy.fft"

_REAL_TO_REAL = frozenset(_real_to_real.__all__)

_passing_on = contextvars.ContextVar("anyfft is passing a call on", default=False)


@functools.lru_cache
def _is_foreign(array_type: type) -> bool:
    """Whether SciPy may answer with an array of that type, where AnyFFT would answer with NumPy's."""
    if issubclass(array_type, np.ndarray | np.generic) or library_of(array_type) is not NUMPY:
        return False
    return hasattr(array_type, "__array_namespace__") or hasattr(array_type, "__array_function__")


def _compute(name: str, x: object, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    """NotImplemented, with `x` as it was, if the call is not for AnyFFT."""
    module, workers_position = (_real_to_real, 6) if name in _REAL_TO_REAL else (_functions, 5)
    function = getattr(module, name, None)
    if len(args) > workers_position:
        named = dict(zip(("workers", "orthogonalize"), args[workers_position:], strict=False))
        args, kwargs = args[:workers_position], kwargs | named
    if kwargs.get("workers") is None:
        kwargs = {**kwargs, "workers": sys.modules["scipy.fft"].get_workers()}
    array_type: type = type(x)
    try:
        return NotImplemented if function is None or _is_foreign(array_type) else function(*args, **kwargs)
    except NotImplementedError:
        return NotImplemented


def _pass_on(method: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    """To decline is not enough: after set_global_backend, or with only=True, no backend comes next."""
    token = _passing_on.set(True)
    try:
        return method(*args, **kwargs)
    except NotImplementedError:  # No other backend took it.
        pass
    finally:
        _passing_on.reset(token)
    with sys.modules["scipy.fft"].set_backend("scipy", only=True):
        return method(*args, **kwargs)


@untraced
def __ua_function__(method: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    if _passing_on.get():
        return NotImplemented
    name, x = method.__name__, args[0] if args else kwargs.get("x")
    result = _compute(name, x, args, kwargs)
    if result is NotImplemented:
        result = _pass_on(method, args, kwargs)
        if isinstance(result, np.ndarray) and (name in _REAL_TO_REAL or hasattr(_functions, name)):
            library_of(type(x)).adopt(x)  # Raises for a tensor whose tangent or trace SciPy has just dropped.
    return result
