"""Whole jobs, each done in as few passes over memory as the engine can."""

from __future__ import annotations

import math
import operator
from typing import TYPE_CHECKING, Any, Literal

from ._arrays import NUMPY, Element, library_of
from ._job import Job, Options, choice, host_window
from ._native import Kind
from ._request import Integers, Norm, checked_form, checked_request, integers
from ._torch import untraced

if TYPE_CHECKING:
    from typing import Unpack

Centring = Literal["zeros", "reflect"] | None
CENTRINGS = (None, "zeros", "reflect")


def count(parameter: str, value: int | None) -> int:
    """The C API has 0 for None."""
    if value is not None and not 0 < operator.index(value) < 2**63:
        raise ValueError(f"{parameter} must be at least 1 and below 2**63, but is {value}")
    return value or 0


class Convolution(Job):
    """Convolves arrays like `x` with a filter, which is transformed once, now.

    filter
        The taps. The axes before the last `rank` are a batch, and broadcast against those of x.
    mode
        Of n samples and m taps: "full" gives all n + m - 1 results; "same" the middle n; "valid" the
        n - m + 1 that use every tap; "causal" the first n; and "circular" the n of a signal that repeats.
    rank
        How many of the last axes are convolved: 1, 2 or 3.
    correlate
        Reverses and conjugates the filter.
    table
        The filter is a factor for each bin of the rfftn of x, or of its fftn if x is complex. The mode must
        be "circular".
    scale
        Multiplies the result.
    """

    __module__ = "anyfft"

    @untraced
    def __init__(
        self,
        x: Any,
        filter: Any,
        mode: Literal["full", "same", "valid", "causal", "circular"] = "full",
        rank: int = 1,
        *,
        correlate: bool = False,
        table: bool = False,
        scale: float = 1,
        **options: Unpack[Options],
    ) -> None:
        super().__init__(x, options)
        library = self._library
        x = library.adopt(x)
        if library_of(type(filter)) is NUMPY:
            filter = library.from_host(NUMPY.adopt(filter), x)
        filter = library.adopted_as("filter", filter, None, None, library.device(x))
        complex_filter = library.element(filter.dtype).is_complex
        is_complex = self._element.is_complex or (complex_filter and not table)
        plan = self._planner(x, is_complex, is_complex, scale).convolution(
            int(is_complex),
            count("rank", rank),
            filter.shape,
            choice("mode", mode, ("full", "same", "valid", "causal", "circular")),
            1 + complex_filter if table else 0,
            bool(correlate),
        )
        plan.keep()
        element = Element(complex_filter if table else is_complex, self._element.is_double)
        filter = library.dense(filter, library.dtype(element))
        # From the array library's own allocator, which knows of its streams and graphs.
        self._prepared = library.empty((plan.filter_bytes + 64,), library.dtype_named("uint8"), x)
        memory = -(-library.address(self._prepared) // 64) * 64
        with library.place(x) as place:
            self._finish(plan.with_filter(library.address(filter), memory, place))


class Stft(Job):
    """The short-time transform of arrays like `x`: from shape (..., samples) to (..., frames, bins).

    window
        The weights of a frame's samples. Their number is the frame's length.
    hop
        The samples from one frame to the next.
    n
        The length of each transform, up to which a frame is padded with zeros. A real signal has
        n // 2 + 1 bins.
    centring
        With None, frame f starts at sample f * hop. With "zeros" or "reflect" it is centred there, and the
        signal is extended in that way.
    output
        "complex" gives each bin z, "magnitude" gives |z|, and "power" gives |z| squared.
    frames
        How many to make. By default, those that fit the signal.
    scale
        Multiplies z.
    """

    __module__ = "anyfft"

    @untraced
    def __init__(
        self,
        x: Any,
        window: Any,
        hop: int,
        n: int | None = None,
        *,
        centring: Centring = None,
        output: Literal["complex", "magnitude", "power"] = "complex",
        frames: int | None = None,
        scale: float = 1,
        **options: Unpack[Options],
    ) -> None:
        super().__init__(x, options)
        window, is_complex = host_window(window), self._element.is_complex
        spectrum = choice("output", output, ("complex", "magnitude", "power"))
        length = count("n", n) or len(window)
        bins = length if is_complex else length // 2 + 1
        plan = self._planner(self._library.adopt(x), is_complex, output == "complex", scale).stft(
            int(is_complex),
            False,
            () if frames is None else (*self._shape[:-1], count("frames", frames), bins),
            window,
            count("hop", hop),
            length,
            choice("centring", centring, CENTRINGS),
            spectrum,
        )
        plan.keep()
        self._finish(plan)


class InverseStft(Job):
    """Undoes the `Stft` with the same arguments: from shape (..., frames, bins) to (..., samples).

    length
        The number of samples. By default, those that the frames span, which may be fewer than the signal had.
    real
        Whether the signal is real, so that x has n // 2 + 1 bins.
    scale
        Multiplies the samples.
    """

    __module__ = "anyfft"

    @untraced
    def __init__(
        self,
        x: Any,
        window: Any,
        hop: int,
        n: int | None = None,
        *,
        centring: Centring = None,
        length: int | None = None,
        real: bool = True,
        scale: float = 1,
        **options: Unpack[Options],
    ) -> None:
        super().__init__(x, options)
        plan = self._planner(self._library.adopt(x), True, not real, scale).stft(
            int(not real),
            True,
            () if length is None else (*self._shape[:-2], count("length", length)),
            host_window(window),
            count("hop", hop),
            count("n", n),
            choice("centring", centring, CENTRINGS),
            0,
        )
        plan.keep()
        self._finish(plan)


class FusedTransform(Job):
    """A Fourier transform of arrays like `x` that pads, crops, centres and converts as it goes.

    name
        "fft", "ifft", "rfft" or "irfft".
    s, axes, norm
        As for a `Plan`, except that x may only be padded, and not cut.
    crop
        How many results to keep along each of the axes.
    centred
        Bin 0 is in the middle, as after numpy.fft.fftshift, along every axis but a real one. Bins are then
        cropped or padded at both ends.
    """

    __module__ = "anyfft"

    @untraced
    def __init__(
        self,
        name: Literal["fft", "ifft", "rfft", "irfft"],
        x: Any,
        s: Integers = None,
        axes: Integers = -1,
        norm: Norm = None,
        *,
        crop: Integers = None,
        centred: bool = False,
        **options: Unpack[Options],
    ) -> None:
        super().__init__(x, options)
        kind = Kind(choice("name", name, ("fft", "ifft", "rfft", "irfft")))
        form = checked_form(name, True)
        request = checked_request(form, self._shape, integers("s", s), integers("axes", axes), norm)
        if any(map(operator.gt, self._shape, request.side_shape(halved=request.gives_reals))):
            raise ValueError(f"s is {request.lengths}, which would cut x of {self._shape}: pass a slice of x")
        shape = list(request.side_shape(halved=request.takes_reals))
        if (crop := integers("crop", crop)) is not None:
            whole = tuple(shape[axis] for axis in request.axes)
            if len(crop) != len(whole) or min(crop) < 1 or any(map(operator.gt, crop, whole)):
                raise ValueError(f"crop is {crop}, but must be from 1 up to the result's lengths, {whole}")
            for axis, length in zip(request.axes, crop, strict=True):
                shape[axis] = length
        scale = math.prod(request.lengths) ** request.scale_power
        planner = self._planner(
            self._library.adopt(x), not request.takes_reals, not request.gives_reals, scale
        )
        self._finish(
            planner.transform(kind, request.axes, request.lengths, shape, bool(centred)), tuple(shape)
        )
