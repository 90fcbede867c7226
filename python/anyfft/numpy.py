"""All of numpy.fft, with its arguments: `import anyfft.numpy as fft`, or `with anyfft.numpy.patch(): ...`.

NumPy itself gets each call that AnyFFT does not compute, such as one with long doubles, with a Dask array or
with a bad argument. So the result, or the error, is always the one that NumPy's documents promise.
"""

import contextlib
import operator
import threading
import warnings
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, Protocol, SupportsIndex

import numpy as np
from numpy import ndarray
from numpy.fft import fftfreq, fftshift, ifftshift, rfftfreq
from numpy.typing import ArrayLike, NDArray

from ._arrays import NUMPY, Shape
from ._call import Call
from ._request import Form, Name, Norm, checked_form
from ._transform import call_for, published, shortcut_for

__all__ = [
    "fft",
    "fft2",
    "fftfreq",
    "fftn",
    "fftshift",
    "hfft",
    "ifft",
    "ifft2",
    "ifftn",
    "ifftshift",
    "ihfft",
    "irfft",
    "irfft2",
    "irfftn",
    "patch",
    "rfft",
    "rfft2",
    "rfftfreq",
    "rfftn",
]

_IS_NUMPY_1 = np.__version__.startswith("1.")
# The types for which our result has the type of NumPy's. NumPy 1 turns singles into doubles.
_TYPE_CODES = "?bBhHiIlLqQdD" + ("" if _IS_NUMPY_1 else "fF")

_numpys: dict[str, Callable[..., Any]] = {}  # NumPy's own function for each of our transforms.


class _OneAxis(Protocol):
    def __call__(
        self,
        a: ArrayLike,
        n: SupportsIndex | None = ...,
        axis: SupportsIndex = ...,
        norm: Norm = ...,
        out: NDArray[Any] | None = ...,
    ) -> NDArray[Any]: ...


class _ManyAxes(Protocol):
    def __call__(
        self,
        a: ArrayLike,
        s: Sequence[int] | None = ...,
        axes: Sequence[int] | None = ...,
        norm: Norm = ...,
        out: NDArray[Any] | None = ...,
    ) -> NDArray[Any]: ...


def _adopted(a: Any) -> Any:
    """As an ndarray, unless its type has its own version of NumPy's functions."""
    default = ndarray.__array_function__
    return np.asarray(a) if getattr(type(a), "__array_function__", default) is default else a


def _computed(form: Form, a: Any, s: Any, axes: Any, norm: Norm, out: Any) -> Any:
    """None if the call is for NumPy."""
    if type(a) is not ndarray or a.dtype.char not in _TYPE_CODES:
        return None
    try:
        s = None if s is None else tuple(map(operator.index, s))
        axes = None if axes is None else tuple(map(operator.index, axes))
        if out is None and a.flags.c_contiguous:
            shortcut = shortcut_for(form, a.ndim, a.dtype, None if s is None else len(s), axes, norm, None)
            if (result := shortcut(a, s, False)) is not None:
                return result
        call = call_for(NUMPY, form, a.shape, a.dtype, s, axes, norm, None)
    except (NotImplementedError, TypeError, ValueError):
        return None
    fits = type(out) is ndarray and out.shape == call.out_shape and out.dtype == call.out_dtype
    return _run(call, a, out) if out is None or (fits and out.flags.writeable) else None


def _run(call: Call, a: NDArray[Any], out: NDArray[Any] | None) -> Any:
    if out is None:
        if a.flags.c_contiguous:
            return call.run(a, False)
        out = np.empty_like(a, call.out_dtype, shape=call.out_shape)  # With its axes in the order of a's.
    # The engine takes several axes in an order that suits the output. NumPy's rounding does not depend on it.
    flags = out.flags
    suits = flags.c_contiguous or (flags.f_contiguous and len(call.request.axes) == 1)
    if suits and flags.aligned and not np.may_share_memory(a, out):
        return call.run(a, False, out)
    out[...] = call.run(a, False)
    return out


def _leave_to_numpy(name: str, a: Any, s: Any, axes: Any, norm: Norm, out: Any) -> Any:
    return _numpys[name](a, s, axes, norm, **({} if out is None else {"out": out}))  # NumPy 1 has no out.


def _published(function: Any, name: str) -> Any:
    _numpys[name] = getattr(np.fft, name)
    return published(function, name, f"numpy.fft.{name}, computed by AnyFFT.", __name__)


def _one_axis(name: Name) -> Any:
    form = checked_form(name, takes_axes=False)

    def function(a: Any, n: Any = None, axis: Any = -1, norm: Norm = None, out: Any = None) -> Any:
        if type(a) is not ndarray:
            a = _adopted(a)
        result = None if n == -1 else _computed(form, a, None if n is None else (n,), (axis,), norm, out)
        return _leave_to_numpy(name, a, n, axis, norm, out) if result is None else result

    return _published(function, name)


def _many_axes(name: Name, default_axes: Shape | None) -> Any:
    form = checked_form(name, takes_axes=False)  # Unlike SciPy, NumPy never makes one real of one bin.
    whole_name = name + ("2" if default_axes else "n")

    def function(a: Any, s: Any = None, axes: Any = default_axes, norm: Norm = None, out: Any = None) -> Any:
        if type(a) is not ndarray:
            a = _adopted(a)
        result = _computed(form, a, s, axes, norm, out)
        if result is None:
            return _leave_to_numpy(whole_name, a, s, axes, norm, out)
        if axes is None and s is not None and not _IS_NUMPY_1:
            # Programs' filters of warnings look for the first words of NumPy's.
            message = "`axes` should not be `None` if `s` is not `None`: NumPy 2 deprecates that"
            warnings.warn(message, DeprecationWarning, stacklevel=3)
        return result

    return _published(function, whole_name)


fft: _OneAxis = _one_axis("fft")
ifft: _OneAxis = _one_axis("ifft")
rfft: _OneAxis = _one_axis("rfft")
irfft: _OneAxis = _one_axis("irfft")
hfft: _OneAxis = _one_axis("hfft")
ihfft: _OneAxis = _one_axis("ihfft")

fft2: _ManyAxes = _many_axes("fft", (-2, -1))
ifft2: _ManyAxes = _many_axes("ifft", (-2, -1))
rfft2: _ManyAxes = _many_axes("rfft", (-2, -1))
irfft2: _ManyAxes = _many_axes("irfft", (-2, -1))

fftn: _ManyAxes = _many_axes("fft", None)
ifftn: _ManyAxes = _many_axes("ifft", None)
rfftn: _ManyAxes = _many_axes("rfft", None)
irfftn: _ManyAxes = _many_axes("irfft", None)


class patch(contextlib.ContextDecorator):
    """A context, or a decorator, in which the transforms of numpy.fft are those of this module.

    That holds for every thread, until the last such context has ended. A name that was bound earlier, as by
    `from numpy.fft import fft`, stays NumPy's.
    """

    _lock = threading.Lock()
    _depth = 0
    _displaced: ClassVar[dict[str, Any]] = {}

    def __enter__(self) -> None:
        with patch._lock:
            if patch._depth == 0:
                patch._displaced = {name: getattr(np.fft, name) for name in _numpys}
                vars(np.fft).update({name: globals()[name] for name in _numpys})
            patch._depth += 1

    def __exit__(self, *_: object) -> None:
        with patch._lock:
            patch._depth -= 1
            if patch._depth == 0:
                vars(np.fft).update(patch._displaced)
