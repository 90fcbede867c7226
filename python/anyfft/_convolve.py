"""The convolutions of scipy.signal. Its tests look for the first words of each message."""

import math
from typing import Any, Literal

from ._arrays import NUMPY, Element, Library, Shape, library_of
from ._functions import fftn, ifftn, irfftn, rfftn
from ._jobs import Convolution
from ._lengths import next_fast_len
from ._request import Integers, integers
from ._scipy_signal import leave_to_scipy

Mode = Literal["full", "same", "valid"]
Method = Literal["auto", "direct", "fft"]


def as_arrays(in1: Any, in2: Any) -> tuple[Library, Any, Any]:
    """If only one is CuPy's or PyTorch's, the other joins it."""
    first, second = (x if library_of(type(x)) is not NUMPY else NUMPY.adopt(x) for x in (in1, in2))
    library = library_of(type(first))
    if library is NUMPY and (library := library_of(type(second))) is not NUMPY:
        first = library.from_host(first, second)
    elif library is not NUMPY and library_of(type(second)) is NUMPY:
        second = library.from_host(second, first)
    return library, first, second


def convolved_axes(first: Shape, second: Shape, axes: Integers) -> Shape:
    """Along any other axis, the two are broadcast."""
    rank = len(first)
    try:
        given = tuple(range(rank)) if axes is None else integers("axes", axes)
    except ValueError:
        raise ValueError(f"axes must be a scalar or iterable of integers, not {axes!r}") from None
    if not given:
        raise ValueError("when provided, axes cannot be empty")
    if not all(-rank <= axis < rank for axis in given):
        raise ValueError(f"axes exceeds dimensionality of input: it is {given}, and the arrays have {rank}")
    chosen = {axis % rank for axis in given}
    if len(chosen) != len(given):
        raise ValueError(f"all axes must be unique, but they are {given}")
    unbroadcast = [axis for axis in range(rank) if 1 not in (first[axis], second[axis])]
    if any(first[axis] != second[axis] for axis in unbroadcast if axis not in chosen):
        raise ValueError(f"incompatible shapes for in1 and in2: {first} and {second}")
    return tuple(axis for axis in unbroadcast if axis in chosen)


def middle(x: Any, shape: Shape) -> Any:
    return x[
        tuple(slice((has - kept) // 2, (has + kept) // 2) for has, kept in zip(x.shape, shape, strict=True))
    ]


def by_transforms(x: Any, taps: Any, mode: Mode, axes: Shape, is_complex: bool) -> Any:
    """For what a job cannot do: more than three axes, and whatever PyTorch records."""
    forward, backward = (fftn, ifftn) if is_complex else (rfftn, irfftn)
    lengths = [next_fast_len(x.shape[axis] + taps.shape[axis] - 1, not is_complex) for axis in axes]
    index = [slice(None)] * x.ndim
    for axis in axes:
        n, m = x.shape[axis], taps.shape[axis]
        first, end = {"full": (0, n + m - 1), "same": ((m - 1) // 2, (m - 1) // 2 + n), "valid": (m - 1, n)}[
            mode
        ]
        index[axis] = slice(first, end)
    return backward(forward(x, lengths, axes) * forward(taps, lengths, axes), lengths, axes)[tuple(index)]


def by_a_job(library: Library, x: Any, taps: Any, mode: Mode, axes: Shape) -> Any:
    last = tuple(range(x.ndim - len(axes), x.ndim))
    if axes == last:
        return Convolution(x, taps, mode, len(axes))(x)
    move = library.namespace.moveaxis
    return move(by_a_job(library, move(x, axes, last), move(taps, axes, last), mode, last), last, axes)


def fftconvolve(in1: Any, in2: Any, mode: Mode = "full", axes: Integers = None) -> Any:
    """Convolve two arrays with the same number of axes: along `axes`, or else along all of them.

    `mode` is "full" for every result, "same" for the middle ones in the shape of `in1`, or "valid" for those
    that need no padding. A long signal with a short filter is done block by block.
    """
    library, x, taps = as_arrays(in1, in2)
    shape = tuple(x.shape)
    if x.ndim != taps.ndim:
        raise ValueError(
            f"in1 and in2 should have the same dimensionality, but have {x.ndim} and {taps.ndim}"
        )
    if x.ndim == 0:
        return x * taps
    if 0 in x.shape or 0 in taps.shape:
        return library.empty((0,), library.dtype(Element(False, True)), x)
    if mode not in ("full", "same", "valid"):
        raise ValueError(f"acceptable mode flags are 'valid', 'same', or 'full', not {mode!r}")
    convolved = convolved_axes(shape, tuple(taps.shape), axes)
    try:
        element = Element(*map(any, zip(library.element(x.dtype), library.element(taps.dtype), strict=True)))
    except NotImplementedError:
        return leave_to_scipy("fftconvolve", in1, in2, mode, axes)

    if mode != "same" and math.prod(taps.shape[i] for i in convolved) > math.prod(
        shape[i] for i in convolved
    ):
        x, taps = taps, x
    if mode == "valid" and any(taps.shape[axis] > x.shape[axis] for axis in convolved):
        raise ValueError("For 'valid' mode, one must be at least as large as the other in every dimension")
    if not convolved:
        result = x * taps
    else:
        x, taps = (library.converted(each, library.dtype(element)) for each in (x, taps))
        if len(convolved) > 3 or library.needs_operator(x) or library.needs_operator(taps):
            result = by_transforms(x, taps, mode, convolved, element.is_complex)
        else:
            result = by_a_job(library, x, taps, mode, convolved)
    return middle(result, shape) if mode == "same" and result.shape != shape else result


def oaconvolve(in1: Any, in2: Any, mode: Mode = "full", axes: Integers = None) -> Any:
    """The same as `fftconvolve`, whose plan already chooses whether to work block by block."""
    return fftconvolve(in1, in2, mode, axes)


def is_for_scipy(library: Library, x: Any, taps: Any, method: Method) -> bool:
    """Only direct sums keep integers exact."""
    if method not in ("auto", "direct", "fft"):
        raise ValueError(f"method must be 'auto', 'direct' or 'fft', not {method!r}")
    if library is not NUMPY:
        if method == "direct":
            raise NotImplementedError("method is 'direct', which is only for NumPy's arrays")
        return False
    return method == "direct" or not {x.dtype.char, taps.dtype.char} <= set("fdFD")


def convolve(in1: Any, in2: Any, mode: Mode = "full", method: Method = "auto") -> Any:
    """`fftconvolve` along all axes. SciPy gets the "direct" method, and NumPy's arrays of integers."""
    library, x, taps = as_arrays(in1, in2)
    if is_for_scipy(library, x, taps, method):
        return leave_to_scipy("convolve", in1, in2, mode, method)
    return fftconvolve(x, taps, mode)


def correlate(in1: Any, in2: Any, mode: Mode = "full", method: Method = "auto") -> Any:
    """`convolve` with `in2` reversed and conjugated."""
    library, x, taps = as_arrays(in1, in2)
    if is_for_scipy(library, x, taps, method):
        return leave_to_scipy("correlate", in1, in2, mode, method)
    return fftconvolve(x, library.namespace.flip(taps, tuple(range(taps.ndim))).conj(), mode)
