"""What all of the functions do, once their arguments are tuples of integers."""

import functools
import operator
from collections.abc import Callable
from typing import Any

from numpy import empty, ndarray

from ._arrays import NUMPY, Library, Shape, library_of
from ._call import Call
from ._native import Shortcut
from ._plan import Plan
from ._request import Form, Norm, checked_request, checked_threads
from ._torch import untraced

N_IS_MINUS_ONE = "n is -1, but must be at least 1"  # Only s gives it a meaning.


@functools.lru_cache(maxsize=1024)
def call_for(
    library: Library,
    form: Form,
    shape: Shape,
    dtype: Any,
    s: Shape | None,
    axes: Shape | None,
    norm: Norm,
    workers: int | None,
) -> Call:
    request = checked_request(form, shape, s, axes, norm)
    return Call(library, request, dtype, checked_threads(workers), keeps_plan=False)


@functools.lru_cache(maxsize=1024)
def shortcut_for(
    form: Form, rank: int, dtype: Any, s_size: int | None, axes: Shape | None, norm: Norm, workers: int | None
) -> Callable[[Any, Shape | None, bool], Any]:
    """For NumPy's arrays, whatever their lengths and those in s. It returns None if it did nothing."""
    s = None if s_size is None else (2,) * s_size
    call = call_for(NUMPY, form, (2,) * rank, dtype, s, axes, norm, workers)
    native = Shortcut(call.transform, call.converts, empty, call.out_dtype).call

    def shortcut(x: Any, s: Shape | None, overwrite: bool) -> Any:
        result = native(x, s, overwrite, False)
        if type(result) is not tuple:
            return result
        shape, lengths = result
        return native(call.copy_of(x, shape), lengths, True, True)

    return shortcut


def transform(
    form: Form,
    x: Any,
    s: Shape | None,
    axes: Shape | None,
    norm: Norm,
    overwrite_x: bool,
    workers: int | None,
    plan: Plan | None,
) -> Any:
    if plan is None:
        if workers is not None:
            workers = operator.index(workers)  # The cache would take 1.0 for 1.
        library = NUMPY
        try:
            if type(x) is not ndarray:  # Which needs no adopting. That saves a tenth of a short call.
                library = library_of(type(x))
                x = library.adopt(x)
        except NotImplementedError:
            if not library.has_operator(x):
                raise
        else:
            if library is NUMPY:
                shortcut = shortcut_for(
                    form, x.ndim, x.dtype, None if s is None else len(s), axes, norm, workers
                )
                if (result := shortcut(x, s, bool(overwrite_x))) is not None:
                    return result
            return call_for(library, form, x.shape, x.dtype, s, axes, norm, workers).run(x, overwrite_x)
        from .torch_operator import _operator

        threads = checked_threads(workers)
        return _operator(x, form.name, form.takes_axes, form.type, form.orthogonalize, s, axes, norm, threads)
    if not isinstance(plan, Plan):
        raise NotImplementedError(f"plan is a {type(plan)}, but only an anyfft.Plan is supported")
    x = plan._adopted(x)
    if checked_request(form, x.shape, s, axes, norm) != plan._call.request:
        raise ValueError(f"plan was made for other arguments: it is {plan}")
    return plan._call.run(x, overwrite_x)


def untransformed(x: Any) -> Any:
    """The result when there are no axes to transform."""
    library = library_of(type(x))
    return x if library.has_operator(x) else library.adopt(x)


def published(function: Any, name: str, doc: str, module: str = "anyfft") -> Any:
    function.__module__ = module
    function.__name__ = function.__qualname__ = name
    function.__doc__ = doc
    return untraced(function, name if module == "anyfft" else None)
