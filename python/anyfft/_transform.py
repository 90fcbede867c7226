"""What all of the functions do, once their arguments are tuples of integers."""

import functools
import operator
from typing import Any

from numpy import ndarray

from ._arrays import NUMPY, Library, Shape, library_of
from ._call import Call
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
        if type(x) is ndarray:  # Which needs no adopting. That saves a tenth of a short call.
            return call_for(NUMPY, form, x.shape, x.dtype, s, axes, norm, workers).run(x, overwrite_x)
        library = library_of(type(x))
        try:
            x = library.adopt(x)
        except NotImplementedError:
            if not library.has_operator(x):
                raise
        else:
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
