"""The short-time transforms of scipy.signal. It also gets bad arguments, so that the errors are its own."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._arrays import NUMPY, Element, Library, library_of
from ._job import host_window
from ._jobs import Centring, InverseStft, Stft
from ._scipy_signal import leave_to_scipy, scipy_signal

CENTRINGS: dict[object, Centring] = {None: None, "zeros": "zeros", "even": "reflect"}


class ForScipy(Exception):
    pass


def require(condition: object) -> None:
    if not condition:
        raise ForScipy


class Frames(NamedTuple):
    window: NDArray[np.float64]
    hop: int
    length: int  # Of each transform.

    @staticmethod
    def of(window: Any, nperseg: int | None, noverlap: int | None, nfft: int | None, share: int) -> "Frames":
        """By default frames overlap by one `share` of their width."""
        require(nperseg is None or nperseg >= 1)
        if isinstance(window, str | tuple):
            window = scipy_signal().get_window(window, 256 if nperseg is None else int(nperseg))
        require(np.ndim(window) == 1)
        window = host_window(window)
        width = len(window)
        hop = width - (width // share if noverlap is None else int(noverlap))
        length = width if nfft is None else int(nfft)
        require(nperseg in (None, width) and hop > 0 and length >= width > 0)
        return Frames(window, hop, length)

    def gain(self, is_density: bool, fs: float) -> float:
        gain = math.sqrt(fs * (self.window**2).sum()) if is_density else float(self.window.sum())
        require(gain > 0)
        return gain

    def frequencies(self, is_complex: bool, fs: float) -> Any:
        return (np.fft.fftfreq if is_complex else np.fft.rfftfreq)(self.length, 1 / fs)


def adopted(x: Any) -> tuple[Library, Any, Element]:
    """As in SciPy, integers of up to 16 bits are transformed in single precision."""
    library = library_of(type(x))
    x = library.adopt(x)
    require(x.ndim > 0 and 0 not in x.shape and (library is not NUMPY or x.dtype.char in "?bBhHiIlLqQefdFD"))
    is_complex, is_double = library.element(x.dtype)
    return library, x, Element(is_complex, is_double and x.dtype.itemsize > 2)


def signals(x: Any, axis: int, is_onesided: bool) -> tuple[Library, Any, bool]:
    """With the samples along the last axis, and whether they are complex."""
    library, x, element = adopted(x)
    require(not (element.is_complex and is_onesided))  # SciPy warns of that.
    if library.dtype_name(x.dtype) != "int16":  # Which a job reads as it is.
        x = library.converted(x, library.dtype(element))
    if not is_onesided:
        x = library.converted(x, library.dtype(element._replace(is_complex=True)))
    return library, library.namespace.moveaxis(x, axis, -1), not is_onesided


def bins_at(library: Library, spectra: Any, axis: int) -> Any:
    """The bins take the place of the samples, and the frames come last."""
    return library.namespace.moveaxis(spectra, -1, axis - 1 if axis < 0 else axis)


def stft(
    x: Any,
    fs: float = 1.0,
    window: Any = "hann",
    nperseg: int | None = 256,
    noverlap: int | None = None,
    nfft: int | None = None,
    detrend: Any = False,
    return_onesided: bool = True,
    boundary: str | None = "zeros",
    padded: bool = True,
    axis: int = -1,
    scaling: str = "spectrum",
) -> Any:
    """The frequencies, the times and the bins of the short-time transform."""
    try:
        require(not detrend and boundary in CENTRINGS and scaling in ("spectrum", "psd"))
        library, samples, is_complex = signals(x, axis, return_onesided)
        frames = Frames.of(window, nperseg, noverlap, nfft, share=2)
        width = len(frames.window)
        require(width <= samples.shape[-1] and frames.hop <= width)
    except ForScipy:
        framing = window, nperseg, noverlap, nfft, detrend, return_onesided
        return leave_to_scipy("stft", x, fs, *framing, boundary, padded, axis, scaling)
    room = samples.shape[-1] - (width % 2 if boundary else width)
    count = (room + (frames.hop - 1 if padded else 0)) // frames.hop + 1
    scale = 1 / frames.gain(scaling == "psd", fs)
    spectra = Stft(samples, *frames, centring=CENTRINGS[boundary], frames=count, scale=scale)(samples)
    times = (np.arange(count) * frames.hop + (0 if boundary else width / 2)) / fs
    return frames.frequencies(is_complex, fs), times, bins_at(library, spectra, axis)


def without_means(library: Library, samples: Any, frames: Frames) -> Any:
    """The frames one after another, each less its mean."""
    each = library.frames(samples, len(frames.window), frames.hop)
    if library.dtype_name(each.dtype) == "int16":
        each = library.converted(each, library.dtype(Element(False, False)))
    return (each - each.mean(-1)[..., None]).reshape(*samples.shape[:-1], -1)


def spectrogram(
    x: Any,
    fs: float = 1.0,
    window: Any = ("tukey", 0.25),
    nperseg: int | None = None,
    noverlap: int | None = None,
    nfft: int | None = None,
    detrend: Any = "constant",
    return_onesided: bool = True,
    scaling: str = "density",
    axis: int = -1,
    mode: str = "psd",
) -> Any:
    """The frequencies, the times and the power, magnitude or value of each bin."""
    try:
        require(detrend in (False, None, "constant") and scaling in ("density", "spectrum"))
        require(mode in ("psd", "magnitude", "complex"))
        library, samples, is_complex = signals(x, axis, return_onesided)
        frames = Frames.of(window, nperseg, noverlap, nfft, share=8)
        width = len(frames.window)
        require(width <= samples.shape[-1])
        scale = 1 / frames.gain(scaling == "density", fs)
    except ForScipy:
        framing = window, nperseg, noverlap, nfft, detrend, return_onesided
        return leave_to_scipy("spectrogram", x, fs, *framing, scaling, axis, mode)
    hop = frames.hop
    if detrend:
        samples, hop = without_means(library, samples, frames), width
    doubles = mode == "psd" and not is_complex  # A bin stands for its mirror image too, unless it is that.
    output: Any = "power" if mode == "psd" else mode
    job = Stft(
        samples, frames.window, hop, frames.length, output=output, scale=scale * math.sqrt(1 + doubles)
    )
    spectra = job(samples)
    if doubles:
        spectra[..., :: frames.length // 2 if frames.length % 2 == 0 else frames.length] /= 2
    times = (np.arange(spectra.shape[-2]) * frames.hop + width / 2) / fs
    return frames.frequencies(is_complex, fs), times, bins_at(library, spectra, axis)


def istft(
    Zxx: Any,
    fs: float = 1.0,
    window: Any = "hann",
    nperseg: int | None = None,
    noverlap: int | None = None,
    nfft: int | None = None,
    input_onesided: bool = True,
    boundary: bool = True,
    time_axis: int = -1,
    freq_axis: int = -2,
    scaling: str = "spectrum",
) -> Any:
    """The times and the samples of the signal whose `stft` this is."""
    try:
        require(scaling in ("spectrum", "psd"))
        library, bins, _ = adopted(Zxx)
        bins = library.namespace.moveaxis(bins, (time_axis, freq_axis), (-2, -1))
        usual = 2 * (bins.shape[-1] - 1) if input_onesided else bins.shape[-1]
        width = usual if nperseg is None else nperseg
        length = nfft or (width if input_onesided and width == usual + 1 else usual)
        frames = Frames.of(window, width, noverlap, length, share=2)
        scale = frames.gain(scaling == "psd", fs)
        centring: Centring = "zeros" if boundary else None
        job = InverseStft(bins, *frames, centring=centring, real=input_onesided, scale=scale)
    except (ForScipy, ValueError):  # Of a window that cannot be inverted, SciPy only warns.
        framing = window, nperseg, noverlap, nfft, input_onesided
        return leave_to_scipy("istft", Zxx, fs, *framing, boundary, time_axis, freq_axis, scaling)
    time_axis, freq_axis = time_axis % bins.ndim, freq_axis % bins.ndim
    samples = library.namespace.moveaxis(job(bins), -1, time_axis - (freq_axis < time_axis))
    return np.arange(samples.shape[0]) / fs, samples
