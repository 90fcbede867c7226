"""A backend for scipy.fft: `with scipy.fft.set_backend(anyfft.scipy_backend): ...`.

What AnyFFT does not compute, such as cosine transforms and long doubles, is left to the next backend.
"""

import sys
from collections.abc import Callable
from typing import Any

from . import _functions

__all__ = ["__ua_domain__", "__ua_function__"]

__ua_domain__ = "numpy.scipy.fft"

_WORKERS_POSITION = 5


def __ua_function__(method: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    function = getattr(_functions, method.__name__, None)
    if function is None:
        return NotImplemented
    if len(args) > _WORKERS_POSITION:
        args, kwargs = args[:_WORKERS_POSITION], {**kwargs, "workers": args[_WORKERS_POSITION]}
    if kwargs.get("workers") is None:
        kwargs = {**kwargs, "workers": sys.modules["scipy.fft"].get_workers()}
    try:
        return function(*args, **kwargs)
    except NotImplementedError:
        return NotImplemented
