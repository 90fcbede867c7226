"""What the classes for whole jobs share: stored types, the caller's code, and running a plan."""

import ctypes
import threading
from collections.abc import Callable
from typing import Any, TypeAlias, TypedDict

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import NUMPY, Element, Place, Shape, library_of
from ._request import checked_threads
from ._torch import untraced

Code: TypeAlias = str | int | Callable[[NDArray[Any], NDArray[np.int64]], object] | None

# The values of anyfft_data_type. PyTorch's complex32 is a pair of halves.
STORED_TYPES = {"float16": 1, "complex32": 1, "bfloat16": 2, "int8": 3, "int16": 4}
StripFunction = ctypes.CFUNCTYPE(None, ctypes.c_void_p, *[ctypes.c_int64] * 3, ctypes.c_void_p)


class Options(TypedDict, total=False):
    workers: int | None
    pairs: bool
    out_dtype: Any
    load: Code
    store: Code


def choice(parameter: str, value: object, values: tuple[object, ...]) -> int:
    """Each tuple of values is in the order of the C API's numbers."""
    if value not in values:
        raise ValueError(f"{parameter} must be one of {', '.join(map(repr, values))}, not {value!r}")
    return values.index(value)


def strip_function(code: Callable[..., object], element: Element, failures: list[BaseException]) -> Any:
    """An exception cannot pass through the library, so it waits in `failures`."""
    dtype = np.dtype(element.name)

    def on_strip(values: int, count: int, offset: int, stride: int, _: int) -> None:
        try:
            if not failures:
                strip = np.frombuffer((ctypes.c_char * (count * dtype.itemsize)).from_address(values), dtype)
                code(strip, offset + stride * np.arange(count, dtype=np.int64))
        except BaseException as failure:
            failures.append(failure)

    return StripFunction(on_strip)


class Job:
    """A plan for arrays with the shape, dtype and device of `x`, which is not read. It takes these keywords:

    workers
        The most CPU threads; one by default. -1 is every CPU.
    pairs
        The last axis of x has length 2, and holds the parts of complex numbers.
    out_dtype
        float16 or bfloat16, to store the result in half precision. Complex numbers are then pairs too.
    load, store
        Your own code for each element of the input or the output. On the CPU it is a function of a strip's
        values, which it changes in place, and of their offsets in the flattened array; or the address of
        an anyfft_strip_function. On a GPU it is the source of statements that change `x`.
    """

    def __init__(self, x: Any, options: Options) -> None:
        if unknown := options.keys() - Options.__annotations__.keys():
            raise TypeError(f"{type(self).__name__} has no keyword {min(unknown)!r}")
        self._options = options
        self._library = library = library_of(type(x))
        x = library.adopt(x)
        self._takes = tuple(x.shape), x.dtype, library.device(x)
        self._shape: Shape = tuple(x.shape)  # In real or complex numbers.
        self._stored = STORED_TYPES.get(library.dtype_name(x.dtype), 0)
        self._element = (
            Element(library.dtype_name(x.dtype) == "complex32", False)
            if self._stored
            else library.element(x.dtype)
        )
        if options.get("pairs"):
            if self._shape[-1:] != (2,) or self._element.is_complex:
                raise ValueError(f"pairs needs reals with a last axis of 2, but x is {self._shape} {x.dtype}")
            self._shape, self._element = self._shape[:-1], self._element._replace(is_complex=True)
        self._failures: list[BaseException] = []
        self._callbacks: list[object] = []  # Which must outlive the plan's calls.
        self._turn = threading.Lock()

    def _transfer(self, parameter: str, stored: int, element: Element) -> tuple[int, int, str | None]:
        code = self._options.get(parameter)
        if code is None or isinstance(code, str):
            return stored, 0, code
        if callable(code):
            self._callbacks.append(strip_function(code, element, self._failures))
            code = ctypes.cast(self._callbacks[-1], ctypes.c_void_p).value  # type: ignore[arg-type]
        if not isinstance(code, int):
            raise TypeError(f"{parameter} must be a function, its address or source text, not {code!r}")
        return stored, code, None

    def _planner(self, x: Any, takes_complex: bool, gives_complex: bool, scale: float) -> _native.Planner:
        library = self._library
        is_complex, is_double = self._element
        if is_complex and not takes_complex:
            raise TypeError(f"x must be real, but it is {x.dtype}")
        taken, given = Element(takes_complex, is_double), Element(gives_complex, is_double)
        if takes_complex != is_complex:
            self._stored = 0
        as_pairs = bool(self._options.get("pairs"))
        self._in_dtype = (
            x.dtype if self._stored else library.dtype(Element(False, is_double) if as_pairs else taken)
        )

        self._out_dtype, stored = library.dtype(given), 0
        wanted = self._options.get("out_dtype")
        if wanted is not None and (name := library.dtype_name(wanted)) != given.name:
            if is_double or name not in ("float16", "bfloat16", *["complex32"] * gives_complex):
                others = "" if is_double else ", float16 or bfloat16"
                raise ValueError(f"out_dtype is {name}, but for this x it must be {given.name}{others}")
            self._out_dtype, stored = library.dtype_named(name), STORED_TYPES[name]
        self._gives_pairs = gives_complex and "complex" not in library.dtype_name(self._out_dtype)

        with library.place(x) as place:
            return _native.Planner(
                _native.Precision.f64 if is_double else _native.Precision.f32,
                self._shape,
                scale,
                self._transfer("load", self._stored, taken),
                self._transfer("store", stored, given),
                checked_threads(self._options.get("workers")),
                place,
            )

    def _finish(self, native: _native.Job, shape: Shape | None = None) -> None:
        self._native = native
        self._out_shape = (*(shape or native.out_shape), *[2] * self._gives_pairs)

    @property
    def out_shape(self) -> Shape:
        """The shape of the result."""
        return self._out_shape

    @property
    def recipe(self) -> str:
        """The algorithms that were chosen, for people to read."""
        return self._native.recipe

    def _execute_in_turn(self, x: int, out: int, user_data: int, place: Place) -> None:
        """One call at a time, since nothing else tells whose exception is waiting."""
        with self._turn:
            self._failures.clear()
            self._native.execute(x, out, user_data, place)
            if self._failures:
                raise self._failures.pop(0)

    @untraced
    def __call__(self, x: Any, out: Any = None, user_data: Any = None) -> Any:
        """Do the job on `x`, into `out` or a new array. Compiled code gets the address of `user_data`."""
        library = self._library
        x = library.adopted_as("x", x, *self._takes)
        device = self._takes[2]
        if out is not None:
            library.check_as_out(out, self.out_shape, self._out_dtype, device)
        if user_data is not None and library_of(type(user_data)).device(user_data) != device:
            raise ValueError(f"user_data must be an array on {device}")
        data = 0 if user_data is None else library_of(type(user_data)).address(user_data)
        x = library.dense(x, self._in_dtype)
        direct = out is not None and library.can_hold_result(out) and not library.may_overlap(x, out)
        result = out if direct else library.empty(self.out_shape, self._out_dtype, x)
        execute = self._execute_in_turn if self._callbacks else self._native.execute
        with library.place(x) as place:
            execute(library.address(x), library.address(result), data, place)
        if out is None:
            return result
        library.note_write(out) if direct else library.copy(result, out)
        return out


def host_window(window: Any) -> NDArray[np.float64]:
    if isinstance(window, str):
        raise ValueError(
            f"window must be one row of reals: for a name, use scipy.signal.get_window({window!r}, length)"
        )
    values = np.asarray(window if library_of(type(window)) is NUMPY else window.tolist())
    if values.ndim != 1 or values.dtype.kind not in "biuf":
        raise ValueError(f"window must be one row of reals, but it is {values.shape} {values.dtype}")
    return np.ascontiguousarray(values, np.float64)
